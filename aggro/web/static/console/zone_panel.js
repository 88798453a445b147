// The Zone tab: the encounters, doors, portals and fields of the chosen zone.

import { byId, el, fill, keyedList, setText } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { KIND_COLOURS } from "./colours.js";
import { link, meter, part, treeNodes } from "./widgets.js";

const MAX_FIELDS = 30;

const line = (left, right) => el(".line", {}, el("span", {}, left), el("span.rule", {}, right));

export class ZonePanel {
  #live = true;
  #showEncounters = keyedList(
    byId("encounters"),
    ({ zone, encounter }) => `${zone}/${encounter}`,
    (encounter) => this.#encounter(encounter),
  );
  #showDoors = keyedList(
    byId("doors"),
    ({ zone, door }) => `${zone}/${door}`,
    (door) => this.#door(door),
  );

  constructor(steering) {
    this.steering = steering;
  }

  /** Nothing can be changed unless the server is `live`. */
  show({ zone, terrain, doors = {}, fields = [] }, encounters, live) {
    this.#live = live;
    this.#showEncounters(encounters);
    this.#showDoors(Object.entries(doors).map(([door, open]) => ({ zone, door, open })));
    const portals = (terrain?.portals ?? []).map((each) => line(each.portal, `to ${each.zone}`));
    const lying = fields.slice(0, MAX_FIELDS).map(({ name, source, remaining }) => {
      const whose = el("span.muted", {}, ` from ${source}`);
      return line([name, whose], `${remaining.toFixed(1)} s`);
    });
    fill(byId("zone-rest"), [
      ...part("Portals", portals, "None."),
      ...part(fields.length ? `Fields (${number(fields.length)})` : "Fields", lying, "None."),
    ]);
  }

  /** A button that sends the order that `order()` gives at the time: its op, fields and outcome. */
  #button(order) {
    const button = el("button");
    button.onclick = ({ detail }) => {
      // The second click of a double click would undo the first.
      if (detail > 1) return;
      const [op, fields, outcome] = order();
      this.steering.carryOut(
        button.ariaLabel,
        op,
        () => fields,
        () => outcome,
      );
    };
    return button;
  }

  #door({ zone, door }) {
    let shut = true;
    const state = el("span.muted");
    const button = this.#button(() => [
      shut ? "open" : "close",
      { zone, door },
      `${shut ? "Opened" : "Closed"} ${door} in ${zone}.`,
    ]);
    const update = ({ open }) => {
      shut = !open;
      setText(state, open ? " open" : " shut");
      setText(button, open ? "Close" : "Open");
      button.ariaLabel = `${button.textContent} ${door}`;
      button.hidden = !this.#live;
    };
    return { element: el(".line", {}, el("span", {}, door, state), button), update };
  }

  #encounter({ zone, encounter }) {
    const [status, details] = [el("span.muted"), el("div")];
    const button = this.#button(() => [
      "reset",
      { name: `${zone}/${encounter}` },
      `Wiped ${encounter} in ${zone}.`,
    ]);
    Object.assign(button, { textContent: "Wipe", ariaLabel: `Wipe ${encounter}` });
    const member = ({ name, hp, max_hp: most }) =>
      el(".member", {}, link("unit", name), meter(hp / most, KIND_COLOURS.monster), number(hp));
    const update = ({ state, phase, seconds, cause, members, tree }) => {
      const facts = state === "on" ? [`on for ${Math.floor(seconds)} s`, phase] : [state, cause];
      setText(status, ` ${facts.filter(Boolean).join(" · ")}`);
      button.hidden = !this.#live || state !== "on";
      fill(details, [...members.map(member), ...treeNodes(tree)]);
    };
    const heading = el(".line", {}, el("span", {}, el("b", {}, encounter), status), button);
    return { element: el("div", {}, heading, details), update };
  }
}
