// Keeps the panels up to date with the chosen zone and unit.

import { byId, el, keyedList, setText } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { forgetColours } from "./colours.js";
import { Inspector } from "./inspector.js";
import { Mail } from "./mail.js";
import { ZoneMap } from "./map.js";
import { playback } from "./playback.js";
import { plotHate, plotLoad } from "./plots.js";
import { Poller } from "./poller.js";
import { roster } from "./roster.js";
import { steering } from "./steering.js";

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
// Describing every unit of a large zone would hold up the game.
const MAP_LIMIT = 300;
const NO_HISTORY = { changes: [], retargets: [] };
const NO_CHOICE = "Choose a unit, on the map or in the list.";
// A zone or a unit may go at any moment, and the next look shows that.
const EXPECTED = ["disconnected", "unknown_zone", "unknown_target"];

export class Dashboard {
  zone = null;
  name = null;
  /** The units whose mail with the selected one is shown. */
  pins = new Set();
  mail = new Mail();

  #unit = null;
  #time = 0;
  #zoneSizes = new Map();
  #recording = null;
  #zoneIsNew = true;
  #focusing = false;
  #inspector = new Inspector(this, () => this.refresh());
  #map = new ZoneMap(this, (point) => this.#steering.usePoint(point));
  #showRoster = roster(this, (name) => this.#focus(name));
  #steering = steering(
    (op, fields) => this.ask(op, fields),
    this,
    () => this.refresh(),
  );
  #showPlayback = playback((fields) => this.#play(fields).catch((error) => this.#fail(error)));
  #showZones = keyedList(
    byId("zones"),
    (zone) => zone.zone,
    ({ zone }) => {
      const element = new Option(zone, zone);
      return {
        element,
        update: ({ players }) => setText(element, players ? `${zone} (${players})` : zone),
      };
    },
  );
  #pollers = [
    new Poller(
      1,
      () => this.#lookAtServer(),
      (error) => this.#fail(error),
    ),
    new Poller(
      0.25,
      () => this.#lookAtZone(),
      (error) => this.#fail(error),
    ),
    new Poller(
      0.25,
      () => this.#lookAtUnit(),
      (error) => this.#fail(error),
    ),
    new Poller(
      1,
      () => this.#lookAtHistory(),
      (error) => this.#fail(error),
    ),
  ];

  constructor(ask) {
    this.ask = ask;
    byId("zones").onchange = () => this.#enter(byId("zones").value);
    this.#inspector.clear(NO_CHOICE);
    this.#steering.offerFor(null);
  }

  get label() {
    return `${this.zone}/${this.name}`;
  }

  /** After every login, since a watch ends with its connection. */
  start() {
    this.#watchMail();
    this.refresh();
  }

  refresh() {
    for (const poller of this.#pollers) poller.now();
  }

  select(name) {
    this.name = name;
    this.#unit = null;
    forgetColours();
    this.#inspector.clear(name === null ? NO_CHOICE : "");
    this.#steering.offerFor(null);
    this.#showRoster();
    this.start();
  }

  togglePin(name) {
    if (!this.pins.delete(name)) this.pins.add(name);
    this.#showRoster();
    this.#watchMail();
  }

  #focus(name) {
    this.#focusing = true;
    this.select(name);
  }

  #enter(zone) {
    this.zone = byId("zones").value = zone;
    this.#zoneIsNew = true;
    this.#map.touched = false;
    this.pins.clear();
    this.select(null);
  }

  #watchMail() {
    const units = [...new Set([this.name, ...this.pins])].filter((name) => name !== null);
    this.mail.choose(units);
    if (units.length)
      this.ask("watch", { units, kinds: ["mail"] }).catch((error) => this.#fail(error));
  }

  #fail(error) {
    if (!EXPECTED.includes(error.code)) setText(byId("notice"), error.message);
    if (!error.code) console.error(error);
  }

  async #play(fields) {
    const before = this.#recording;
    if ("tick" in fields || fields.step < 0) this.mail.clear();
    const state = (this.#recording = await this.ask("playback", fields));
    this.#showPlayback(state);
    if (Object.keys(fields).length || (before?.seeking && !state.seeking)) this.refresh();
  }

  async #lookAtServer() {
    const [stats, zones] = await Promise.all([this.ask("stats"), this.ask("zones")]);
    this.#recording = stats.playback ? (this.#recording ?? stats.playback) : null;
    this.#showPlayback(this.#recording);
    this.mail.canRewind = Boolean(this.#recording);
    showStatus(this.#recording ? "Recording" : "Live");
    setText(byId("notice"), stats.playback?.problem ?? "");
    const keys = this.#recording ? ["players", "monsters", "in_combat"] : Object.keys(COUNTS);
    const count = (key) =>
      el(
        "div",
        {},
        el("dt.caption", {}, COUNTS[key]),
        el("dd", {}, number(key === "t" ? Math.floor(stats.t) : stats[key]) + (UNITS[key] ?? "")),
      );
    byId("counts").replaceChildren(...keys.map(count));
    this.#zoneSizes = new Map(zones.map(({ zone, units }) => [zone, units]));
    // An instance that has closed stays chosen in a recording, where it can come back.
    const closed = !zones.some(({ zone }) => zone === this.zone);
    const kept = closed && this.#recording && this.zone !== null;
    this.#showZones(kept ? [...zones, { zone: this.zone }] : zones);
    if (closed && !kept && zones.length) {
      const lost = this.zone;
      this.#enter(zones[0].zone);
      if (lost !== null) this.#inspector.clear(`The zone ${lost} has closed.`);
    }
    // Not awaited: the time that a plot takes is no reason to spare the server.
    plotLoad(stats).catch((error) => this.#fail(error));
  }

  async #lookAtZone() {
    if (this.#recording) await this.#play({});
    const { zone } = this;
    if (zone === null) return;
    const size = this.#zoneSizes.get(zone);
    const part = size > MAP_LIMIT ? { near: this.#map.centre, limit: MAP_LIMIT } : {};
    const { t, units } = await this.ask("map", { zone, ...part }).catch((error) => {
      if (error.code !== "unknown_zone") throw error;
      return { t: this.#time, units: [] };
    });
    if (zone !== this.zone) return;
    this.#time = t;
    this.#map.show(units);
    setText(
      byId("partial"),
      part.limit ? `The nearest ${number(MAP_LIMIT)} of ${number(size)} units` : "",
    );
    this.#showRoster(units);
    if (!this.#recording?.seeking) this.mail.show(units);
    if (this.#zoneIsNew) this.#map.fit();
    this.#zoneIsNew = false;
    if (this.name !== null || this.#map.touched) return;
    const fighting = units.filter((unit) => unit.kind === "monster" && unit.state === "combat");
    const [biggest] = fighting.sort((a, b) => b.max_hp - a.max_hp);
    if (biggest) this.#focus(biggest.name);
  }

  async #lookAtUnit() {
    const { label, name } = this;
    if (name === null) return;
    const unit = await this.ask("inspect", { name: label }).catch((error) => {
      if (!error.code?.startsWith("unknown_")) throw error;
      return null;
    });
    if (label !== this.label) return;
    const first = unit && !this.#unit;
    this.#unit = unit;
    this.#steering.offerFor(unit);
    if (!unit) return this.#inspector.clear(`${name} is not in ${this.zone} now.`);
    this.#inspector.show(unit);
    if (this.#focusing) this.#map.focus(unit);
    this.#focusing = false;
    if (first) this.refresh();
  }

  async #lookAtHistory() {
    const { label, zone } = this;
    const unit = this.#unit;
    // A player has no table, so the plot is of a monster that hates them.
    const monster = unit?.kind === "player" ? unit.hated_by[0] : unit?.name;
    const history = monster
      ? await this.ask("history", { name: `${zone}/${monster}` })
      : NO_HISTORY;
    if (label !== this.label) return;
    plotHate(monster, history, this.#time).catch((error) => this.#fail(error));
    const { question } = this.#inspector;
    if (!unit || !question) return;
    try {
      const answer = await this.ask("why", { name: label, ...question });
      if (label === this.label) this.#inspector.showAnswer(answer);
    } catch (error) {
      if (error.code !== "bad_value") throw error;
      this.#inspector.showRefusal(error.message);
    }
  }
}

export function showStatus(state) {
  setText(byId("status"), state);
  byId("status").dataset.state = state;
}
