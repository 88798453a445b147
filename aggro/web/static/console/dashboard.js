// Keeps the panels up to date with the chosen zone and unit.

import { byId, setText } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { Choice } from "./choice.js";
import { forgetColours } from "./colours.js";
import { Inspector } from "./inspector.js";
import { Mail } from "./mail.js";
import { ZoneMap } from "./map.js";
import { playback } from "./playback.js";
import { plotHate, plotLoad } from "./plots.js";
import { Poller } from "./poller.js";
import { MAX_ROWS, Roster } from "./roster.js";
import { Status } from "./status.js";
import { Steering } from "./steering.js";
import { ZonePanel } from "./zone_panel.js";

// Describing every unit of a large zone would hold up the game.
const MAP_LIMIT = 300;
const NO_HISTORY = { changes: [], retargets: [] };
const NO_CHOICE = "Choose a unit, on the map or in the list.";
// A zone or a unit may go at any moment, and the next look shows that.
const EXPECTED = ["disconnected", "unknown_zone", "unknown_target"];

export class Dashboard {
  #choice = new Choice((news) => this.#choiceChanged(news));
  #unit = null;
  #time = 0;
  #zones = [];
  #terrain = null;
  #recording = null;
  /** The moment and the units for which a recording's mail is shown. */
  #mailIsFor = "";
  #zoneIsNew = true;
  /** Whether the map is to go to the unit, once that has been looked at. */
  #focusing = this.#choice.name !== null;
  /** In a zone that has just been opened, a fight is chosen for the operator. */
  #mayChoose = this.#choice.zone === null;

  #ask = (op, fields) => this.admin.ask(op, fields);
  #refresh = () => this.#pollers.forEach((poller) => poller.now());
  #seek = (seconds) =>
    this.#recording &&
    this.#control({ playing: false, tick: Math.round(seconds / this.#recording.tick_seconds) });

  #mail = new Mail(this.#choice);
  #inspector = new Inspector(this.#choice, this.#refresh, this.#seek);
  #steering = new Steering(this.#ask, this.#choice, this.#refresh);
  #zonePanel = new ZonePanel(this.#steering);
  #map = new ZoneMap(this.#choice, (point) => this.#steering.usePoint(point));
  #roster = new Roster(
    this.#choice,
    (name, zone) => this.#focus(name, zone),
    () => this.#find().catch((error) => this.#fail(error)),
  );
  #showPlayback = playback((fields) => this.#control(fields));
  #status;
  #pollers = [
    this.#every(1, () => this.#lookAtServer()),
    this.#every(0.25, () => this.#lookAtZone()),
    this.#every(0.25, () => this.#lookAtUnit()),
    this.#every(1, () => this.#lookAtHistory()),
    this.#every(1, () => this.#find()),
  ];

  constructor(admin) {
    this.admin = admin;
    this.#status = new Status(admin);
    byId("zones").onchange = () => this.#open(byId("zones").value);
    this.#inspector.clear(NO_CHOICE);
    this.#mail.redraw();
  }

  /** After every login, since a watch ends with its connection. */
  start() {
    this.#watchMail();
    this.#refresh();
  }

  hear(event) {
    if (!this.#recording) this.#mail.hear(event);
  }

  #every(seconds, job) {
    return new Poller(seconds, job, (error) => this.#fail(error));
  }

  #open(zone) {
    this.#choice.select(null, zone);
    this.#mayChoose = true;
  }

  #focus(name, zone = this.#choice.zone) {
    this.#choice.select(name, zone);
    this.#focusing = true;
  }

  #choiceChanged(news) {
    this.#mayChoose = false;
    if (news.zone) {
      this.#zoneIsNew = true;
      this.#map.touched = false;
      this.#mail.replace([]);
      this.#roster.showZones(this.#zones);
    }
    if (news.unit) {
      this.#unit = null;
      forgetColours();
      this.#inspector.clear(this.#choice.name === null ? NO_CHOICE : "");
      this.#steering.offerFor(null);
    }
    this.#roster.show();
    this.#mail.redraw();
    this.start();
  }

  get #mailLabels() {
    return this.#choice.names.map((name) => `${this.#choice.zone}/${name}`);
  }

  #watchMail() {
    const units = this.#mailLabels;
    if (!units.length || this.#recording) return;
    this.#ask("watch", { units, kinds: ["mail"] }).catch((error) => this.#fail(error));
  }

  #fail(error) {
    if (!EXPECTED.includes(error.code)) this.#status.complain(error.message);
    if (!error.code) console.error(error);
  }

  /** Plays, pauses or seeks a recording. With no fields, it only asks where that is. */
  async #control(fields) {
    const before = this.#recording;
    try {
      this.#recording = await this.#ask("playback", fields);
    } catch (error) {
      return fields.moment ? this.#status.complain(error.message) : this.#fail(error);
    }
    this.#showPlayback(this.#recording);
    const arrived = before?.seeking && !this.#recording.seeking;
    if (Object.keys(fields).length || arrived) this.#refresh();
  }

  async #lookAtServer() {
    const stats = await this.#ask("stats");
    this.#recording = stats.playback ? (this.#recording ?? stats.playback) : null;
    this.#showPlayback(this.#recording);
    this.#status.show(stats);
    // Not awaited: the time that a plot takes is no reason to spare the server.
    plotLoad(stats).catch((error) => this.#fail(error));

    const [choice, zone] = [this.#choice, this.#choice.zone];
    const zones = (this.#zones = await this.#ask("zones"));
    if (choice.zone === null && zones.length) this.#open(zones[0].zone);
    this.#roster.showZones(zones);
    // In a recording, an instance that has closed can come back with the same units.
    // And a cluster in trouble leaves out the zones that it cannot reach.
    const certain = !this.#recording && !Object.keys(stats.problems ?? {}).length;
    const closed = certain && zone !== null && !zones.some((each) => each.zone === zone);
    if (zone !== choice.zone) return;
    if (closed && choice.name !== null) choice.select(null);
    if (closed) this.#mayChoose = false;
    if (choice.name === null)
      this.#inspector.clear(closed ? `The zone ${zone} has closed.` : NO_CHOICE);
  }

  async #lookAtZone() {
    if (this.#recording) await this.#control({});
    const { zone } = this.#choice;
    if (zone === null) return;
    const size = this.#zones.find((each) => each.zone === zone)?.units;
    const view = await this.#ask("map", { zone, near: this.#map.centre, limit: MAP_LIMIT }).catch(
      (error) => {
        if (error.code !== "unknown_zone") throw error;
        return { t: this.#time, units: [] };
      },
    );
    if (zone !== this.#choice.zone) return;
    this.#time = view.t;
    view.terrain = view.terrain_key ? await this.#terrainOf(view) : null;
    if (zone !== this.#choice.zone) return;
    this.#map.show(view);
    const part = `The nearest ${number(MAP_LIMIT)} of ${number(size)} units`;
    setText(byId("partial"), size > MAP_LIMIT ? part : "");
    if (!this.#roster.query) this.#roster.show(view.units);
    if (this.#zoneIsNew && this.#unit === null) this.#map.fit();
    this.#zoneIsNew = false;
    this.#chooseFight(view.units);
    await this.#lookAtMail();
    if (this.#inspector.tab !== "zone") return;
    const encounters = view.zone ? await this.#ask("encounters", { zone }) : [];
    if (zone === this.#choice.zone) this.#zonePanel.show(view, encounters, !this.#recording);
  }

  /** Walls can be megabytes, so they are asked for only when they have changed. */
  async #terrainOf({ zone, terrain_key: key }) {
    if (this.#terrain?.key !== key) {
      this.#terrain = { ...(await this.#ask("terrain", { zone })), key };
    }
    return this.#terrain;
  }

  /** Never under an open Steer tab, where the next click would act on a unit that nobody chose. */
  #chooseFight(units) {
    if (!this.#mayChoose || this.#map.touched || this.#inspector.tab === "steer") return;
    const fighting = units.filter((unit) => unit.kind === "monster" && unit.state === "combat");
    const [biggest] = fighting.sort((a, b) => b.max_hp - a.max_hp);
    if (biggest) this.#focus(biggest.name);
  }

  /** A recording is asked for a moment's mail, so that the way to that moment does not matter. */
  async #lookAtMail() {
    if (!this.#recording) return this.#mail.showNew();
    const units = this.#mailLabels;
    const wanted = JSON.stringify([this.#recording.tick, units]);
    if (this.#recording.seeking || wanted === this.#mailIsFor) return;
    this.#mail.replace(await this.#ask("mail", { units }));
    this.#mailIsFor = wanted;
  }

  async #find() {
    const { query } = this.#roster;
    if (!query) return;
    const units = await this.#ask("units", { find: query, limit: MAX_ROWS + 1 });
    if (query === this.#roster.query) this.#roster.show(units);
  }

  async #lookAtUnit() {
    const { label, name, zone } = this.#choice;
    if (name === null) return this.#steering.offerFor(null);
    const unit = await this.#ask("inspect", { name: label }).catch((error) => {
      if (!error.code?.startsWith("unknown_")) throw error;
      return null;
    });
    if (label !== this.#choice.label) return;
    const first = unit && !this.#unit;
    this.#unit = unit;
    this.#steering.offerFor(unit);
    if (!unit) return this.#inspector.clear(`${name} is not in ${zone} now.`);
    this.#inspector.show(unit);
    if (this.#focusing) this.#map.focus(unit);
    this.#focusing = false;
    if (first) this.#refresh();
  }

  async #lookAtHistory() {
    const { label, zone } = this.#choice;
    const unit = this.#unit;
    // A player has no table, so the plot is of a monster that hates them.
    const monster = unit?.kind === "player" ? unit.hated_by[0] : unit?.name;
    const history = monster
      ? await this.#ask("history", { name: `${zone}/${monster}` })
      : NO_HISTORY;
    if (label !== this.#choice.label) return;
    plotHate(monster, history, this.#time, this.#seek).catch((error) => this.#fail(error));
    this.#inspector.showRetargets(monster, history.retargets, Boolean(this.#recording));
    const { question } = this.#inspector;
    if (!unit || !question) return;
    try {
      const answer = await this.#ask("why", { name: label, ...question });
      if (label === this.#choice.label) this.#inspector.showAnswer(answer);
    } catch (error) {
      if (error.code !== "bad_value") throw error;
      this.#inspector.showRefusal(error.message);
    }
  }
}
