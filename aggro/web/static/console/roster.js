// The list of a zone's units.

import { byId, el, keyedList, setText } from "../shared/dom.js";
import { number, percent } from "../shared/format.js";
import { KIND_COLOURS } from "./colours.js";

const MAX_ROWS = 150;
const KIND_ORDER = ["player", "npc", "monster"];
const byName = new Intl.Collator("en", { numeric: true }).compare;

export function roster(choice, focus) {
  let units = [];
  let found = [];
  const show = keyedList(
    byId("units"),
    (unit) => unit.id,
    ({ name, kind }) => {
      const [state, health] = [
        el("small"),
        el(".meter", { style: { "--colour": KIND_COLOURS[kind] } }),
      ];
      const pin = el("input", {
        type: "checkbox",
        title: "Show the mail between the ticked units and the selected one",
        onchange: () => choice.togglePin(name),
      });
      const button = el(
        "button",
        { onclick: () => focus(name) },
        el("span.clip", {}, name),
        state,
        health,
      );
      const element = el(".unit", {}, button, pin);
      const update = (unit) => {
        element.classList.toggle("selected", name === choice.name);
        element.dataset.state = unit.state;
        pin.checked = choice.pins.has(name);
        health.style.setProperty("--share", percent(unit.hp / unit.max_hp));
        setText(state, unit.state);
      };
      return { element, update };
    },
  );

  const update = (latest = units) => {
    units = latest;
    const words = byId("filter").value.toLowerCase().split(" ");
    const text = ({ name, unit, kind, state }) => `${name} ${unit} ${kind} ${state}`.toLowerCase();
    found = units.filter((unit) => words.every((word) => text(unit).includes(word)));
    found.sort(
      (a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || byName(a.name, b.name),
    );
    show(found.slice(0, MAX_ROWS));
    const more = found.length - MAX_ROWS;
    setText(
      byId("unlisted"),
      more > 0 ? `and ${number(more)} more` : found.length ? "" : "No units.",
    );
  };
  byId("filter").oninput = () => update();
  // A large zone's list holds only what is near, but any unit can be asked for by its name.
  byId("filter").onkeydown = ({ key, target }) => {
    const name = target.value.trim();
    if (key !== "Enter" || !name) return;
    const known = units.some((unit) => unit.name === name);
    focus(known || found.length !== 1 ? name : found[0].name);
  };
  return update;
}
