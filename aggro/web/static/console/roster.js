// The list of zones, and the list of units: the chosen zone's, or what Find finds in every zone.

import { byId, el, keyedList, setText } from "../shared/dom.js";
import { number, percent } from "../shared/format.js";
import { KIND_COLOURS } from "./colours.js";

export const MAX_ROWS = 150;
const KIND_ORDER = ["player", "npc", "monster"];
const byName = new Intl.Collator("en", { numeric: true }).compare;

export class Roster {
  #units = [];
  #showUnits = keyedList(
    byId("units"),
    ({ zone, name }) => `${zone}/${name}`,
    (unit) => this.#row(unit),
  );
  #showZones = keyedList(
    byId("zones"),
    ({ zone }) => zone,
    ({ zone }) => {
      const element = new Option(zone, zone);
      const update = ({ players, closed }) => {
        const note = closed ? "not open" : players;
        setText(element, note ? `${zone} (${note})` : zone);
      };
      return { element, update };
    },
  );

  /** `focus(name, zone)` goes to a unit. `find()` looks for the query, and then calls `show`. */
  constructor(choice, focus, find) {
    this.choice = choice;
    this.focus = focus;
    this.find = find;
    byId("filter").oninput = find;
    byId("filter").onkeydown = ({ key }) => key === "Enter" && this.query && this.#goToBest();
  }

  get query() {
    return byId("filter").value.trim();
  }

  /** The chosen zone stays in the list when it closes, so that nothing else takes its place. */
  showZones(zones) {
    const { zone } = this.choice;
    const open = zone === null || zones.some((each) => each.zone === zone);
    this.#showZones(open ? zones : [...zones, { zone, closed: true }]);
    if (byId("zones").value !== zone) byId("zones").value = zone;
  }

  show(units = this.#units) {
    const away = (unit) => Number(unit.zone !== this.choice.zone);
    const rank = (unit) => KIND_ORDER.indexOf(unit.kind);
    this.#units = units.toSorted(
      (a, b) =>
        away(a) - away(b) || byName(a.zone, b.zone) || rank(a) - rank(b) || byName(a.name, b.name),
    );
    this.#showUnits(this.#units.slice(0, MAX_ROWS));
    const more = units.length - MAX_ROWS;
    const rest = this.query ? "and more" : `and ${number(more)} more`;
    setText(byId("unlisted"), more > 0 ? rest : units.length ? "" : "No units.");
  }

  async #goToBest() {
    await this.find();
    const best = this.#units.find((unit) => unit.name === this.query) ?? this.#units[0];
    if (best) this.focus(best.name, best.zone);
  }

  #row({ zone, name }) {
    const { choice } = this;
    const [state, health, where] = [el("small"), el(".meter"), el("small.where.clip")];
    const pin = el("input", {
      type: "checkbox",
      title: "Show the mail between the ticked units and the selected one",
      onchange: () => choice.togglePin(name),
    });
    const button = el(
      "button",
      { onclick: () => this.focus(name, zone) },
      el("span.clip", {}, name),
      state,
      where,
      health,
    );
    const element = el(".unit", {}, button, pin);
    const update = (unit) => {
      const here = zone === choice.zone;
      element.classList.toggle("selected", here && name === choice.name);
      element.dataset.state = unit.state;
      pin.disabled = !here;
      pin.checked = here && choice.pins.has(name);
      health.style.setProperty("--colour", KIND_COLOURS[unit.kind]);
      health.style.setProperty("--share", percent(unit.hp / unit.max_hp));
      setText(state, unit.state);
      setText(where, this.query ? zone : "");
    };
    return { element, update };
  }
}
