// The messages between the chosen units' mailboxes.

import { appendLines, byId, el, setText } from "../shared/dom.js";

const LINES_KEPT = 300;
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

export class Mail {
  /** In a recording, an earlier time means a seek. In a cluster it is another worker's clock. */
  canRewind = false;
  #names = [];
  #waiting = [];
  #time = 0;
  #neighbours = new Set();

  /** For one name, all of its mail; for several, what passes between them. */
  choose(names) {
    this.#names = names;
    this.clear();
    const whose =
      names.length > 1 ? ` between ${names.join(", ")}` : names.length ? ` of ${names[0]}` : "";
    setText(byId("mail-title"), `Mail${whose}`);
  }

  clear() {
    this.#waiting = [];
    byId("mail").replaceChildren();
  }

  hear(event) {
    if (this.canRewind && event.t < this.#time) this.clear();
    this.#time = event.t;
    const chosen = [event.from, event.to].filter((name) => this.#names.includes(name)).length;
    const wanted = byId("impacts").checked || !HIT_KINDS.includes(event.kind);
    if (!wanted || chosen < (this.#names.length > 1 ? 2 : 1)) return;
    if (this.#waiting.push(event) > LINES_KEPT) this.#waiting.shift();
  }

  /** Mail names no zone, and every instance has a "king": both ends must be, or just have been, here. */
  show(units) {
    const [before, now] = [this.#neighbours, new Set(units.map((unit) => unit.name))];
    const here = (name) => now.has(name) || before.has(name);
    const events = this.#waiting.splice(0).filter(({ from, to }) => here(from) && here(to));
    this.#neighbours = now;
    if (events.length) appendLines(byId("mail"), events.map(line), LINES_KEPT);
  }
}
