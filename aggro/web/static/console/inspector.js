// One unit: its tables, tree, buffs and stats, and the answers to "why?".

import { byId, el, fill } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { KIND_COLOURS, nameColour } from "./colours.js";
import { link, meter, part, treeNodes } from "./widgets.js";

const MAX_RETARGETS = 20;
const TOPICS = {
  "": "Overview",
  target: "Its target, or its attackers",
  hate: "Hate and combat",
  hits: "Its latest hits",
};

const row = (kind, ...cells) =>
  el(
    `tr.${kind}`,
    {},
    cells.map((cell) => el("td", {}, cell)),
  );
const signed = (value) => (value < 0 ? "−" : "+") + number(Math.abs(value));

function summary(unit) {
  const facts = [
    unit.unit,
    unit.kind,
    unit.faction,
    unit.team && `team ${unit.team}`,
    unit.party && `party ${unit.party}`,
    unit.owner && `of ${unit.owner}`,
  ];
  const state = [unit.state, unit.phase].filter(Boolean).join(" · ");
  const resources = Object.entries(unit.resources ?? {}).map(
    ([name, value]) => `${number(value)} ${name}`,
  );
  const mana = unit.stats.max_mana ? ` · ${number(unit.mana)} mana` : "";
  return [
    el(".row", {}, el("b.clip", {}, unit.name), el("span", {}, state)),
    el("span.muted.clip", {}, facts.filter(Boolean).join(" · ")),
    meter(unit.hp / unit.max_hp, KIND_COLOURS[unit.kind]),
    el(
      ".row.muted",
      {},
      el("span", {}, `${number(unit.hp)} / ${number(unit.max_hp)} health${mana}`),
      el("span", {}, `at ${unit.at.map((each) => each.toFixed(1)).join(", ")}`),
    ),
    resources.length ? el("span.muted", {}, resources.join(" · ")) : null,
  ];
}

function hateTable(unit) {
  // Sorted here, since JavaScript moves a name such as "7" to the front of an object.
  const entries = Object.entries(unit.hate).sort((a, b) => b[1] - a[1]);
  if (!entries.length) return [];
  const rows = entries.map(([name, value]) =>
    row(
      "entry",
      link("unit", name, name === unit.target ? `${name} ◂ target` : name),
      meter(value / entries[0][1], nameColour(name)),
      number(value),
    ),
  );
  const notes = [
    unit.ratio && `top ÷ second is ${Math.round(100 * unit.ratio)}%`,
    unit.idle_in && `drops an idle target in ${unit.idle_in.toFixed(1)} s`,
  ];
  const columns = ["40%", "44%", "16%"].map((width) => el("col", { style: { width } }));
  return [el("table", {}, columns, rows), el("p.muted", {}, notes.filter(Boolean).join(" · "))];
}

function state(unit) {
  const haters = unit.hated_by.map((name) => link("unit", name));
  const board = Object.entries(unit.board).map(([key, value]) =>
    el("p.node", {}, `${key} = ${value}`),
  );
  const buffs = unit.buff_details.map(
    ({ buff, stacks, source, remaining, shield, control, states = [] }) => {
      const notes = [
        `from ${source}`,
        control,
        ...states,
        shield && `absorbs ${number(shield)}`,
      ].filter(Boolean);
      const name = el(
        "span",
        {},
        stacks > 1 ? `${buff} × ${stacks} ` : `${buff} `,
        el("span.muted", {}, notes.join(", ")),
      );
      return el(
        ".line",
        {},
        name,
        el("span.rule", {}, remaining === null ? "no end" : `${remaining.toFixed(1)} s`),
      );
    },
  );
  return [
    ...part(
      "Hate table",
      hateTable(unit),
      unit.kind === "player" ? "A player has none." : "Empty.",
    ),
    ...part("Hated by", [haters.length && el(".chips", {}, haters)], "Nobody."),
    ...part("Running tree nodes", [treeNodes(unit.tree), board], "None."),
    ...part("Buffs", buffs, "None."),
    ...part("Mailbox", [], `${number(unit.mailbox)} waiting.`),
  ];
}

function sourceRow({ kind, source, add, percent: share, stacks, caster, school }) {
  const from = { base: "base", growth: "level", grant: source }[kind] ?? `${kind} ${source}`;
  const amounts = [
    add && (kind === "base" ? number(add) : signed(add)),
    share && `${signed(share)}%`,
  ];
  const amount = (amounts.filter(Boolean).join(" ") || "0") + (stacks > 1 ? ` × ${stacks}` : "");
  return row(
    "source",
    from + (caster ? `, from ${caster}` : "") + (school ? ` (${school})` : ""),
    amount,
  );
}

function stats(unit) {
  const names = [...new Set([...Object.keys(unit.modifiers), ...Object.keys(unit.stats)])];
  const rows = names.flatMap((name) => [
    row("stat", link("stat", name), name in unit.stats ? number(unit.stats[name]) : ""),
    ...(unit.modifiers[name] ?? []).map(sourceRow),
  ]);
  return [el("table", {}, el("col", { style: { width: "70%" } }), rows)];
}

function answer({ sections }) {
  const line = ({ text, rule }) =>
    el("p.line", {}, el("span", {}, text), rule && el("span.rule", {}, rule));
  return sections.flatMap(({ title, lines }) => part(title, lines.map(line), ""));
}

export class Inspector {
  tab = "state";

  constructor(choice, refresh, seek) {
    const open = (tab) => {
      this.tab = tab;
      for (const button of byId("tabs").children) {
        button.ariaPressed = String(button.value === tab);
        byId(button.value).hidden = button.value !== tab;
      }
      refresh();
    };
    byId("tabs").onclick = ({ target }) => target.value && open(target.value);
    byId("about").onchange = () => {
      byId("hold").checked = false;
      refresh();
    };
    const follow = ({ target }) => {
      const retarget = target.closest(".retarget:enabled");
      if (retarget) return seek(Number(retarget.value));
      if (!target.matches(".link")) return;
      if (target.name === "unit") return choice.select(target.value);
      byId("about").value = target.value;
      byId("hold").checked = false;
      open("why");
    };
    byId("inspector").onpointerdown = follow;
    // A click without a pointer comes from the keyboard.
    byId("inspector").onclick = (event) => event.detail || follow(event);
  }

  /** What to ask `why` about, or null while its answer is not wanted. */
  get question() {
    return this.tab === "why" && !byId("hold").checked
      ? { about: byId("about").value || undefined }
      : null;
  }

  clear(message) {
    fill(byId("summary"), [el("p.muted", {}, message)]);
    for (const id of ["facts", "retargets", "stats", "answer", "about"]) fill(byId(id), []);
    byId("hold").checked = false;
  }

  show(unit) {
    fill(byId("summary"), summary(unit));
    fill(byId("facts"), state(unit));
    fill(byId("stats"), stats(unit));
    this.#offerTopics(unit);
  }

  /** A monster's latest changes of target, newest first. In a recording, each leads to its moment. */
  showRetargets(monster, retargets, canSeek) {
    const entry = ({ t, text }) => el("button.retarget", { value: t, disabled: !canSeek }, text);
    const latest = retargets.slice(-MAX_RETARGETS).reverse();
    fill(
      byId("retargets"),
      monster ? part(`Retargets of ${monster}`, latest.map(entry), "None.") : [],
    );
  }

  showAnswer(result) {
    fill(byId("answer"), answer(result));
  }

  showRefusal(message) {
    fill(byId("answer"), [el("p.problem", {}, message)]);
  }

  /** Topics are only ever added, so that an open list does not change under the pointer. */
  #offerTopics(unit) {
    const select = byId("about");
    if (!select.children.length) {
      select.append(
        ...Object.entries(TOPICS).map(([value, text]) => new Option(text, value)),
        el("optgroup", { label: "Another unit" }),
        el("optgroup", { label: "A stat" }),
      );
    }
    const offered = new Set([...select.options].map((option) => option.value));
    const [units, stats] = select.querySelectorAll("optgroup");
    const add = (group, names) =>
      group.append(
        ...[...new Set(names)]
          .filter((name) => !offered.has(name))
          .map((name) => new Option(name, name)),
      );
    add(units, [...Object.keys(unit.hate), ...unit.hated_by]);
    add(stats, [...Object.keys(unit.stats), ...Object.keys(unit.modifiers)]);
  }
}
