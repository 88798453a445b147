// How the server is: whether it answers and ticks, its problems, its head counts and its workers.

import { byId, el, fill, setText } from "../shared/dom.js";
import { number } from "../shared/format.js";

const PATIENCE_SECONDS = 3;
const COMPLAINT_SECONDS = 5;
const COUNTS = {
  t: "Time",
  players: "Players",
  monsters: "Monsters",
  in_combat: "In combat",
  tick_ms_median: "Tick",
  backlog: "Backlog",
  crashes: "Crashes",
};
const UNITS = { t: " s", tick_ms_median: " ms" };

function counts(stats) {
  const keys = stats.playback ? ["players", "monsters", "in_combat"] : Object.keys(COUNTS);
  const figure = (key) => number(key === "t" ? Math.floor(stats.t) : stats[key]);
  return keys.map((key) =>
    el(
      "div",
      {},
      el("dt.caption", {}, COUNTS[key]),
      el("dd", {}, figure(key) + (UNITS[key] ?? "")),
    ),
  );
}

function worker({ name, zones, players, tick_ms_median: tick, draining }) {
  const facts = [`${number(players)} players`, `${number(tick)} ms`, draining && "draining"];
  return el(
    ".worker",
    {},
    el("b.clip", {}, name),
    el("span.muted", {}, facts.filter(Boolean).join(" · ")),
    el("span", {}, zones.join(", ") || "no zones"),
  );
}

function problemsOf({ playback, problems = {} }) {
  if (!playback) return Object.entries(problems).map(([part, what]) => `${part}: ${what}`);
  const cut = "This recording is cut off: its server was still running, or did not stop cleanly.";
  return [playback.problem, playback.cut_off && cut].filter(Boolean);
}

export class Status {
  #stats = null;
  #stillSince = 0;
  #stalled = false;
  #complaint = { text: "", until: 0 };

  /** It goes by its own clock, since a frozen server sends nothing to go by. */
  constructor(admin) {
    this.admin = admin;
    setInterval(() => this.#judge(), 250);
  }

  show(stats) {
    const now = performance.now() / 1000;
    if (stats.tick !== this.#stats?.tick) this.#stillSince = now;
    this.#stalled = !stats.playback && now - this.#stillSince > PATIENCE_SECONDS;
    this.#stats = stats;
    fill(byId("counts"), counts(stats));
    byId("cluster").hidden = !stats.workers;
    fill(byId("workers"), (stats.workers ?? []).map(worker));
    this.#judge();
  }

  /** Shows for a while why a request failed. */
  complain(text) {
    this.#complaint = { text, until: performance.now() + 1000 * COMPLAINT_SECONDS };
  }

  #judge() {
    if (!this.#stats) return;
    const problems = problemsOf(this.#stats);
    const [state, why] = this.#trouble() ?? [
      this.#stats.playback ? "Recording" : problems.length ? "Degraded" : "Live",
    ];
    const lines = why ? [`${why} What you see is out of date.`, ...problems] : problems;
    if (performance.now() < this.#complaint.until) lines.push(this.#complaint.text);
    setText(byId("status"), state);
    byId("console").dataset.status = state;
    fill(
      byId("problems"),
      lines.map((line) => el("p", {}, line)),
    );
  }

  #trouble() {
    const { connected, silentSeconds } = this.admin;
    if (!connected) return ["Reconnecting", "The connection to the server was lost."];
    if (silentSeconds > PATIENCE_SECONDS) {
      return ["Not answering", `The server has not answered for ${Math.floor(silentSeconds)} s.`];
    }
    return this.#stalled ? ["Stalled", "The server answers, but its clock stands still."] : null;
  }
}
