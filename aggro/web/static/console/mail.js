// The messages between the chosen units' mailboxes.

import { appendLines, byId, el, setText } from "../shared/dom.js";

const LINES_KEPT = 300;
const EVENTS_KEPT = 2000;
const ENVELOPE = ["ev", "t", "kind", "from", "to"];
const HIT_KINDS = ["impact", "dealt"];

function line(event) {
  const details = Object.entries(event).filter(
    ([key, value]) =>
      !ENVELOPE.includes(key) && value && !(key === "caster" && value === event.from),
  );
  const route = `${event.from} → ${event.to}`;
  const extra = details.map(([key, value]) => ` ${key}=${value}`).join("");
  return el(
    HIT_KINDS.includes(event.kind) ? "p.routine" : "p",
    {},
    el("span.muted", {}, event.t.toFixed(2)),
    el("b", {}, event.kind),
    el("span", {}, route, el("span.muted", {}, extra)),
  );
}

/** It keeps what it has heard, so that another choice of units only filters it afresh. */
export class Mail {
  #events = [];
  #unshown = [];

  constructor(choice) {
    this.choice = choice;
    byId("impacts").onchange = () => this.redraw();
  }

  hear(event) {
    for (const list of [this.#events, this.#unshown]) {
      if (list.push(event) > EVENTS_KEPT) list.shift();
    }
  }

  replace(events) {
    this.#events = events;
    this.redraw();
  }

  redraw() {
    const { names } = this.choice;
    const whose = names.length > 1 ? ` between ${names.join(", ")}` : ` of ${names[0]}`;
    setText(byId("mail-title"), names.length ? `Mail${whose}` : "Mail");
    byId("mail").replaceChildren();
    this.#unshown = [...this.#events];
    this.showNew();
  }

  /** For one name, all of its mail; for several, what passes between them. */
  showNew() {
    const { names } = this.choice;
    const wanted = ({ from, to, kind }) =>
      (byId("impacts").checked || !HIT_KINDS.includes(kind)) &&
      [from, to].filter((name) => names.includes(name)).length >= (names.length > 1 ? 2 : 1);
    const events = this.#unshown.splice(0).filter(wanted).slice(-LINES_KEPT);
    if (events.length) appendLines(byId("mail"), events.map(line), LINES_KEPT);
  }
}
