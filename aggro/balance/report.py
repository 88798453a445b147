"""The report: one HTML file that needs nothing else. Only its plots need JavaScript."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

import orjson
from markupsafe import Markup

from aggro.balance import plots, wording
from aggro.balance.intervals import Estimate, excludes_zero
from aggro.balance.markup import Content, joined, tag
from aggro.balance.results import Json
from aggro.balance.spreadsheet import figures_csv, runs_csv
from aggro.balance.wording import HEADLINES, LETTERS, UPTIME, Figure

_CARDS = ("win_rate", "time_to_kill", "tank_hold", "party_health")
_MAX_BARS = 15
_METHOD = (
    "Small print and whiskers are 95% confidence intervals: Wilson's for rates, and Student's "
    "for means. They say how well these runs pin down the average, not how much one fight differs "
    "from the next. A figure per second is each run's total over its whole length, averaged."
)
_PAIRED = (
    "Both versions played the same seeds, and differences are taken seed by seed. A highlighted "
    "difference has an interval that leaves out 0; by chance alone, so does about one in twenty."
)


class _Row(NamedTuple):
    """A unit, or one `key` of its breakdown `by`, such as a skill or, by `uptime`, a buff."""

    unit: str
    by: str = ""
    key: str = ""

    @property
    def labels(self) -> list[str]:
        return [self.unit, self.key] if self.by else [self.unit]

    def pick(self, figures: Json) -> Json:
        """This row's estimates, from a version's figures or from the difference."""
        own: Json = figures["units"][self.unit]
        if self.by == "uptime":
            return {UPTIME.key: own["uptime"][self.key]}
        return own[self.by][self.key] if self.by else own


def report(document: Json) -> str:
    page = _Page(document)
    body = page.body()
    static = files("aggro.balance") / "static"
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    scripts = [_inline(plotly), (static / "report.js").read_text(encoding="utf-8")]
    hashes = " ".join(f"'sha256-{_digest(script)}'" for script in scripts)
    policy = (
        f"default-src 'none'; style-src 'unsafe-inline'; img-src data: blob:; script-src {hashes}"
    )
    downloads = {"figures.csv": figures_csv(document), "runs.csv": runs_csv(document)}
    head = [
        Markup('<meta charset="utf-8">'),
        Markup('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{policy}">'),
        Markup('<link rel="icon" href="data:,">'),
        tag("title", f"{document['versions'][0]['scenario']}: balance report"),
        tag("style", Markup((static / "report.css").read_text(encoding="utf-8"))),
    ]
    data = [_data("results", document), _data("plots", page.plots), _data("files", downloads)]
    code = [tag("script", Markup(script)) for script in scripts]
    root = tag("html", tag("head", head), tag("body", body, data, code), lang="en")
    return f"<!doctype html>\n{root}\n"


def _inline(script: str) -> str:
    """Without what would end its element early. In a script these occur only inside literals."""
    return script.replace("</script", r"<\/script").replace("<!--", r"\x3c!--")


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _data(name: str, value: object) -> Markup:
    text = orjson.dumps(value).decode().replace("<", r"\u003c")
    return tag("script", Markup(text), type="application/json", id=name)


class _Page:
    def __init__(self, document: Json) -> None:
        self.plots: list[Json] = []
        self._document = document
        self._versions: list[Json] = document["versions"]
        self._sets: list[Json] = [version["figures"] for version in self._versions]
        self._difference: Json | None = document.get("difference")
        self._names: list[str] = [unit["name"] for unit in document["units"]]
        self._enemies = {unit["name"] for unit in document["units"] if unit["side"] == "enemy"}

    def body(self) -> Markup:
        sections: dict[str, Content] = {
            "Outcome": self._outcome(),
            "Units": self._units(),
            **dict(self._breakdowns()),
            "Buffs": self._buffs(),
            "Seeds": self._seeds(),
        }
        links = [tag("a", title, href=f"#{title.lower()}") for title in sections]
        saves = [
            tag("button", name, data_file=name)
            for name in ("figures.csv", "runs.csv", "results.json")
        ]
        notes = [_METHOD, *([_PAIRED] if self._difference else [])]
        return tag(
            "main",
            self._header(),
            tag("nav", links, tag("span", "Save", saves)),
            self._complaints(),
            tag("div", self._cards(), class_="cards"),
            [tag("section", tag("h2", t), parts, id=t.lower()) for t, parts in sections.items()],
            tag("footer", [tag("p", note) for note in notes], f"aggro {self._document['aggro']}"),
        )

    def _header(self) -> Markup:
        first = self._versions[0]
        sources = [
            tag("p", self._letter(n), tag("code", wording.source(version)))
            for n, version in enumerate(self._versions)
            if self._difference or version["content"]
        ]
        return tag(
            "header",
            tag("p", "Balance report", class_="kicker"),
            tag("h1", first["scenario"]),
            tag("p", f"{wording.seeds(self._document)}. {wording.terms(first)}"),
            tag("p", "Beside each figure is its 95% confidence interval."),
            sources,
        )

    def _letter(self, index: int) -> Content:
        letter = LETTERS[index]
        return tag("b", letter, class_=f"letter {letter}") if self._difference else ()

    def _complaints(self) -> Iterator[Content]:
        for n, version in enumerate(self._versions):
            for kind in ("failures", "warnings"):
                for each in version[kind]:
                    where = f"In {each['runs']:,} of {self._document['runs']:,} runs: "
                    text = tag("p", self._letter(n), where, each["message"])
                    yield tag("div", text, tag("code", each["command"]), class_=kind)

    def _cards(self) -> Iterator[Markup]:
        for key, title, unit in (figure for figure in HEADLINES if figure.key in _CARDS):
            values = [
                tag("div", self._letter(n), _estimate(figures[key], unit))
                for n, figures in enumerate(self._sets)
            ]
            if self._difference:
                values.append(_estimate(self._difference[key], unit, change=True))
            yield tag("div", tag("h3", title), values, class_="card", id=key)

    def _outcome(self) -> Iterator[Content]:
        versions, spread = self._versions, "The median run, and the middle 90% of runs."
        share = "The share of all runs, with its 95% interval."
        yield tag(
            "div",
            self._plot("Killed by this time", share, plots.kills_over_time(versions)),
            self._plot("When runs ended", "Wins and losses alike.", plots.run_lengths(versions)),
            self._plot("Enemy health", spread, plots.health(versions, "enemy")),
            self._plot("Party health", spread, plots.health(versions, "party")),
            class_="plots",
        )
        sets = [*self._sets, *([self._difference] if self._difference else [])]
        header = ["", *(["A", "B", "B - A"] if self._difference else ["Mean"])]
        rows = [
            [
                tag("th", title),
                [tag("td", _estimate(s[key], unit, change=n == 2)) for n, s in enumerate(sets)],
            ]
            for key, title, unit in HEADLINES
        ]
        for percent, title in (("0", "Fastest"), ("50", "Median"), ("100", "Slowest")):
            times = (version["kill_percentiles"].get(percent) for version in versions)
            cells = [
                tag(
                    "td",
                    tag("span", tag("b", wording.number(t, "s")), tag("small"), class_="estimate"),
                )
                for t in times
            ]
            rows.append([tag("th", f"{title} kill"), cells])
        yield _table(
            [tag("th", each) for each in header],
            rows,
            "headlines" if self._difference else "headlines alone",
        )

    def _units(self) -> Iterator[Content]:
        rows = [_Row(name) for name in self._names]
        figures = wording.UNIT_FIGURES
        yield self._bars(rows, figures)
        yield self._figure_table(["Unit"], rows, figures)

    def _rows(self, by: str) -> list[_Row]:
        units = self._sets[0]["units"]
        return [
            _Row(name, by, key) for name in self._names for key in sorted(units[name].get(by, ()))
        ]

    def _breakdowns(self) -> Iterator[tuple[str, Content]]:
        """Beyond skills, only those that this fight has anything to say about."""
        for by, (title, column, bars, figures) in wording.SECTIONS.items():
            rows = self._rows(by)
            if by == "skills" or {row.key for row in rows} - {"physical"}:
                table = self._figure_table(["Unit", column], rows, figures)
                yield title, (self._bars(rows, bars), table)

    def _buffs(self) -> Iterator[Content]:
        rows = self._rows("uptime")
        yield self._bars(rows, (UPTIME,))
        yield self._figure_table(["On", "Buff"], rows, (UPTIME,))

    def _seeds(self) -> Iterator[Content]:
        yield tag(
            "p",
            "Each command plays that very run again, and prints its timeline. "
            "Give it in the folder where this report was made.",
        )
        rows = [
            [
                tag("th", self._letter(n), which.capitalize()),
                tag("td", str(run["seed"])),
                tag("td", wording.ending(run), class_="text"),
                tag("td", tag("code", run["command"]), class_="text"),
            ]
            for n, version in enumerate(self._versions)
            for which in ("best", "worst")
            for run in version[which]
        ]
        header = [
            tag("th"),
            tag("th", "Seed"),
            [tag("th", t, class_="text") for t in ("Ending", "Command")],
        ]
        yield _table(header, rows, "seeds")

    def _bars(self, rows: Sequence[_Row], figures: Sequence[Figure]) -> Markup:
        shown: list[Markup] = []
        for figure in figures:
            having = (row for row in rows if figure.key in row.pick(self._sets[0]))
            found = [(row, self._estimates(row, figure)) for row in having]
            found = [pair for pair in found if any(each["value"] for each in pair[1])]
            found.sort(key=lambda pair: -max(each["value"] or 0 for each in pair[1]))
            if not found:
                continue
            note = f"The top {_MAX_BARS} of {len(found)}." if len(found) > _MAX_BARS else ""
            top = [(" · ".join(row.labels), row, each) for row, each in found[:_MAX_BARS]]
            enemies = [row.unit in self._enemies for _, row, _ in top]
            bars = plots.bars(figure, [(label, each) for label, _, each in top], enemies)
            shown.append(self._plot(figure.title, [self._bar_key(enemies), note], bars))
            if difference := self._difference:
                changes = [(label, row.pick(difference)[figure.key]) for label, row, _ in top]
                key = _swatch("clear", "clear difference"), _swatch("grey", "may be chance")
                plot = plots.changes(figure, changes)
                shown.append(self._plot(f"{figure.title}, B - A", [key, note], plot))
        return tag("div", shown, class_="plots" if self._difference else "plots three")

    def _bar_key(self, enemies: Sequence[bool]) -> Content:
        if self._difference:
            return self._letter(0), self._letter(1)
        sides = {False: _swatch("party", "party or neutral"), True: _swatch("grey", "enemies")}
        return [swatch for enemy, swatch in sides.items() if enemy in enemies]

    def _estimates(self, row: _Row, figure: Figure) -> list[Estimate]:
        return [row.pick(figures)[figure.key] for figures in self._sets]

    def _figure_table(
        self, labels: list[str], rows: Sequence[_Row], figures: Sequence[Figure]
    ) -> Markup:
        if not rows:
            return tag("p", "None in these runs.")
        header = [
            [tag("th", tag("button", label), class_="text") for label in labels],
            [tag("th", tag("button", figure.title)) for figure in figures],
        ]
        cells = [
            [[tag("th", label) for label in row.labels], [self._cell(row, f) for f in figures]]
            for row in rows
        ]
        return _table(header, cells, "sortable")

    def _cell(self, row: _Row, figure: Figure) -> Markup:
        if figure.key not in row.pick(self._sets[0]):
            return tag("td", data_value="0")
        estimates = self._estimates(row, figure)
        if not any(each["value"] or each["high"] for each in estimates):
            return tag("td", data_value="0")
        if self._difference is None:
            order = estimates[0]["value"] or 0
            return tag("td", _estimate(estimates[0], figure.unit), data_value=str(order))
        change = row.pick(self._difference)[figure.key]
        both = " → ".join(wording.value(each, figure.unit) for each in estimates)
        content = tag("div", both), _estimate(change, figure.unit, change=True)
        return tag("td", content, data_value=str(change["value"] or 0))

    def _plot(self, title: str, note: Content, figure: Json) -> Markup:
        self.plots.append(figure)
        area = tag(
            "div",
            class_="plot",
            data_plot=str(len(self.plots) - 1),
            style=f"height: {figure['layout']['height']}px",
        )
        return tag("figure", tag("figcaption", tag("b", title), " ", note), area)


def _swatch(colour: str, meaning: str) -> Markup:
    return tag("span", meaning, class_=f"swatch {colour}")


def _estimate(estimate: Estimate, unit: str, *, change: bool = False) -> Markup:
    kind = ("change clear" if excludes_zero(estimate) else "change") if change else ""
    return tag(
        "span",
        tag("b", wording.value(estimate, unit, change=change)),
        tag("small", wording.interval(estimate, unit, change=change)),
        class_=f"estimate {kind}".strip(),
        title=f"from {estimate['n']:,} runs",
    )


def _table(header: Content, rows: Sequence[Content], kind: str) -> Markup:
    parts = tag("thead", tag("tr", header)), tag("tbody", [tag("tr", joined(row)) for row in rows])
    return tag("div", tag("table", parts, class_=kind), class_="scroll")
