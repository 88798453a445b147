// The combat log: the player's own hits and heals, and what matters to everybody.

import { appendLines, byId, el } from "../shared/dom.js";
import { number, title } from "../shared/format.js";
import { buffLabel, nameOf, skillLabel, zoneLabel } from "./catalog.js";
import { sideOf } from "./sprite.js";

const LINES_KEPT = 200;
const ENCOUNTER_NEWS = { on: "has begun", won: "is won", wiped: "is lost" };

/** The parts of an event's line, or nothing if it gets none. */
function sentence(world, event) {
  const me = world.me.id;
  const who = (id) => {
    const unit = world.units.get(id);
    return unit ? el(`b.${sideOf(world, unit)}`, {}, nameOf(unit)) : "someone";
  };
  const means = event.buff ? buffLabel(event.buff) : event.skill && skillLabel(event.skill);
  const using = means ? ` with ${means}` : "";
  const mine = event.source === me || event.target === me;
  const subject = world.units.get(event.id);
  const hostile = subject && world.isHostile(subject);
  switch (event.ev) {
    case "welcome":
    case "zone":
      return [who(me), ` enters ${zoneLabel(event.zone)}`];
    case "damage": {
      if (!mine) return;
      const notes = [
        event.school,
        event.blocked && "blocked",
        event.absorbed && `${number(event.absorbed)} absorbed`,
      ].filter(Boolean);
      const verb = event.critical ? " crits " : " hits ";
      const amount = el("em", {}, number(event.amount));
      const aside = notes.length ? ` (${notes.join(", ")})` : "";
      return [who(event.source), verb, who(event.target), using, " for ", amount, aside];
    }
    case "heal": {
      if (!mine || event.cause || !event.amount) return;
      const amount = el("em.healed", {}, number(event.amount));
      return [who(event.source), " heals ", who(event.target), using, " for ", amount];
    }
    case "evade":
      return mine && [who(event.target), " evades ", who(event.source)];
    case "avoid": {
      const what = `'s ${means ?? "attack"} (${event.what})`;
      return mine && [who(event.target), " avoids ", who(event.source), what];
    }
    case "immune":
      return mine && [who(event.target), ` is immune to ${buffLabel(event.what)}`];
    case "buff":
      return event.id === me && [who(me), ` gains ${means}`];
    case "target":
      return hostile && event.target !== null && [who(event.id), " turns on ", who(event.target)];
    case "cast": {
      const aim = [null, event.id].includes(event.target) ? [] : [" on ", who(event.target)];
      return hostile && event.seconds && [who(event.id), ` begins ${means}`, ...aim];
    }
    case "cast_end": {
      const told = (hostile || event.id === me) && event.outcome === "interrupted";
      return told && [who(event.id), `'s ${means} is interrupted`];
    }
    case "move":
      return event.forced && event.id === me && [who(me), " is thrown"];
    case "revive":
      return subject?.kind === "player" && [who(event.id), " rises again"];
    case "level":
      return [who(event.id), ` is now level ${event.level}`];
    case "faction":
      return [who(event.id), ` now fights for ${title(event.faction)}`];
    case "phase":
      return event.phase && [who(event.id), ` enters the phase ${title(event.phase)}`];
    case "announce":
      return [...(subject ? [who(event.id), ": "] : []), el("em.said", {}, event.text)];
    case "encounter": {
      const news = ENCOUNTER_NEWS[event.state];
      return news && [el("em.said", {}, `${title(event.encounter)}: the fight ${news}`)];
    }
    case "door":
      return [`${title(event.door)} ${event.open ? "opens" : "shuts"}`];
    case "death":
      return [
        who(event.id),
        ...(event.source === null ? [" dies"] : [" is slain by ", who(event.source)]),
      ];
  }
}

export function combatLog(world) {
  let waiting = [];
  return {
    hear(event) {
      const parts = sentence(world, event);
      if (parts) waiting = [...waiting.slice(-LINES_KEPT), el("p", {}, parts)];
    },
    update() {
      if (waiting.length) appendLines(byId("log"), waiting.splice(0), LINES_KEPT);
    },
  };
}
