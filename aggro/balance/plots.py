"""The report's plots, as figures for plotly.js."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from markupsafe import escape

from aggro.balance import intervals, wording
from aggro.balance.intervals import Estimate, excludes_zero
from aggro.balance.results import Json
from aggro.balance.wording import LETTERS, Figure

# Blue and orange, which stay apart for the colour-blind.
_COLOURS = ("37, 99, 235", "234, 108, 12")
_OUTCOMES = {"won": "22, 143, 92", "lost": "204, 51, 68", "timeout": "140, 146, 158"}
_GREY, _INK = "140, 146, 158", "28, 33, 45"
_PERCENT_AXIS = {"tickformat": ".0%", "range": [-0.02, 1.02]}
_MAX_STEPS = 200
_BINS = 30
_MAX_LABEL_CHARS = 34


def kills_over_time(versions: Sequence[Json]) -> Json:
    """The share of all runs that have made the kill by each moment."""
    traces, end = [], max(run["seconds"] for each in versions for run in each["each_run"])
    for index, version in enumerate(versions):
        runs = version["each_run"]
        kills = sorted(run["seconds"] for run in runs if run["killed"])
        moments = sorted({0, *kills[:: math.ceil(len(kills) / _MAX_STEPS) or 1], *kills[-1:], end})
        shares = [intervals.rate(bisect_right(kills, t), len(runs)) for t in moments]
        lines = ([each[key] for each in shares] for key in ("low", "value", "high"))
        traces += _band(versions, index, moments, *lines, shape="hv")
    first = min((v["kill_percentiles"]["0"] for v in versions if v["kill_percentiles"]), default=0)
    margin = max(1, (end - first) / 10)
    axis = {"title": {"text": "seconds"}, "range": [max(0, first - margin), end + margin / 4]}
    return _figure(traces, versions, xaxis=axis, yaxis=_PERCENT_AXIS, hovermode="x")


def run_lengths(versions: Sequence[Json]) -> Json:
    """Counted here, so that a report of many runs stays quick."""
    lengths = [run["seconds"] for version in versions for run in version["each_run"]]
    width = _round_step((max(lengths) - min(lengths)) / _BINS)
    groups = [(outcome, colour, 0) for outcome, colour in _OUTCOMES.items()]
    if len(versions) > 1:
        groups = [("", colour, index) for index, colour in enumerate(_COLOURS)]
    traces: list[Json] = []
    for outcome, colour, index in groups:
        counts: dict[int, int] = {}
        for run in versions[index]["each_run"]:
            if outcome in ("", run["outcome"]):
                place = int(round(run["seconds"] / width, 6))
                counts[place] = counts.get(place, 0) + 1
        if counts:
            traces.append(
                {
                    "type": "bar",
                    "name": outcome.replace("timeout", "out of time") or LETTERS[index],
                    "x": [(place + 0.5) * width for place in counts],
                    "y": list(counts.values()),
                    "width": width * 0.9 / len(versions),
                    "offset": width * (0.45 * index - 0.45),
                    "customdata": [f"{p * width:g} to {(p + 1) * width:g} s" for p in counts],
                    "hovertemplate": "%{customdata}: %{y} runs",
                    "marker": {"color": _rgba(colour, 0.9)},
                }
            )
    tallest = max(max(trace["y"]) for trace in traces)
    return _figure(
        traces,
        versions,
        barmode="overlay" if len(versions) > 1 else "stack",
        showlegend=True,
        xaxis={"title": {"text": "seconds"}, "range": _padded(lengths, 2 * width)},
        yaxis={"title": {"text": "runs"}, "dtick": 1 if tallest < 6 else None},
    )


def health(versions: Sequence[Json], side: str) -> Json:
    traces = []
    for index, version in enumerate(versions):
        curves = version["health"]
        traces += _band(versions, index, curves["t"], *curves[side].values(), shape="linear")
    axis = {"title": {"text": "seconds"}}
    return _figure(traces, versions, xaxis=axis, yaxis=_PERCENT_AXIS, hovermode="x")


def bars(
    figure: Figure, rows: Sequence[tuple[str, Sequence[Estimate]]], enemies: Sequence[bool]
) -> Json:
    """Each row has a label, and an estimate for each version. With one, enemies are grey."""
    count = len(rows[0][1])
    by_side = [_rgba(_GREY if enemy else _COLOURS[0], 0.85) for enemy in enemies]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": LETTERS[index],
            "marker": {"color": _rgba(_COLOURS[index], 0.85) if count > 1 else by_side},
            **_estimates(figure, [(label, each[index]) for label, each in rows], change=False),
        }
        for index in range(count)
    ]
    axes = _row_axes(figure, [label for label, _ in rows])
    return _figure(traces, (), height=_height(len(rows), count), bargap=0.3, **axes)


def changes(figure: Figure, rows: Sequence[tuple[str, Estimate]]) -> Json:
    colours = [_rgba(_COLOURS[1] if excludes_zero(each) else _GREY, 1) for _, each in rows]
    trace = {"type": "scatter", "mode": "markers", "marker": {"color": colours, "size": 10}}
    axes = _row_axes(figure, [label for label, _ in rows])
    axes["xaxis"] |= {"zerolinecolor": _rgba(_INK, 0.6), "rangemode": "tozero"}
    traces = [trace | _estimates(figure, rows, change=True)]
    return _figure(traces, (), height=_height(len(rows), 2), **axes)


def _height(rows: int, versions: int) -> int:
    return 50 + rows * (18 + 9 * versions)


def _estimates(figure: Figure, rows: Sequence[tuple[str, Estimate]], *, change: bool) -> Json:
    def reach(low: float | None, high: float | None) -> float:
        return 0 if low is None or high is None else high - low

    def hover(label: str, estimate: Estimate) -> str:
        interval = wording.interval(estimate, figure.unit, change=change)
        text = f"{_plain(label)}: {wording.value(estimate, figure.unit, change=change)}"
        return f"{text} ({interval})" if interval else text

    return {
        "y": list(range(len(rows))),
        "x": [each["value"] for _, each in rows],
        "error_x": {
            "type": "data",
            "array": [reach(each["value"], each["high"]) for _, each in rows],
            "arrayminus": [reach(each["low"], each["value"]) for _, each in rows],
            "color": _rgba(_INK, 0.8),
            "thickness": 1.2,
            "width": 3,
        },
        "hovertext": [hover(*row) for row in rows],
        "hoverinfo": "text",
    }


def _row_axes(figure: Figure, labels: list[str]) -> Json:
    """Rows are numbered, since plotly would take a name such as 1e3 for a number."""
    limit = _MAX_LABEL_CHARS
    short = [label if len(label) <= limit else label[: limit - 1] + "…" for label in labels]
    return {
        "xaxis": {"tickformat": ".2~%" if figure.unit == "%" else "", "rangemode": "tozero"},
        "yaxis": {
            "tickvals": list(range(len(labels))),
            "ticktext": [_plain(label) for label in short],
            "range": [len(labels) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
            "ticklabelstandoff": 6,
        },
    }


def _band(
    versions: Sequence[Json],
    index: int,
    x: Sequence[float],
    *lines: Sequence[float | None],
    shape: str,
) -> list[Json]:
    low, middle, high = lines
    colour, name = _COLOURS[index], LETTERS[index]
    line = {"type": "scatter", "mode": "lines", "x": x, "legendgroup": name}
    edge = line | {"line": {"width": 0, "shape": shape}, "showlegend": False, "hoverinfo": "skip"}
    prefix = f"{name}: " if len(versions) > 1 else ""
    return [
        edge | {"y": low},
        edge | {"y": high, "fill": "tonexty", "fillcolor": _rgba(colour, 0.18)},
        line
        | {
            "y": middle,
            "name": name,
            "line": {"color": _rgba(colour, 1), "width": 2, "shape": shape},
            "customdata": list(zip(low, high, strict=True)),
            "hovertemplate": prefix
            + "%{y:.0%} (%{customdata[0]:.0%} to %{customdata[1]:.0%})<extra></extra>",
        },
    ]


def _figure(traces: list[Json], versions: Sequence[Json], **layout: object) -> Json:
    return {"data": traces, "layout": {"height": 290, "showlegend": len(versions) > 1, **layout}}


def _plain(text: str) -> str:
    """plotly reads its labels as a kind of HTML, links included."""
    return str(escape(text))


def _rgba(colour: str, alpha: float) -> str:
    return f"rgba({colour}, {alpha})"


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(max(least, 0.1)))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least)


def _padded(values: list[float], margin: float) -> list[float]:
    return [max(0, min(values) - margin), max(values) + margin]
