// The combat log: the player's own hits and heals, and what matters to everybody.

import { appendLines, byId, el } from "../shared/dom.js";
import { number, title } from "../shared/format.js";
import { sideOf } from "./sprite.js";

const LINES_KEPT = 200;

function sentence(world, event) {
  const me = world.me.id;
  const who = (id) => {
    const unit = world.units.get(id);
    return unit ? el(`b.${sideOf(world, unit)}`, {}, unit.name) : "someone";
  };
  const means = event.buff ?? event.skill;
  const using = means ? ` with ${title(means)}` : "";
  const mine = event.source === me || event.target === me;
  const hostile = world.units.has(event.id) && world.isHostile(world.units.get(event.id));
  switch (event.ev) {
    case "welcome":
    case "zone":
      return [who(me), ` enters ${title(event.zone.split(":")[0])}`];
    case "damage": {
      const notes = [
        event.blocked && "blocked",
        event.absorbed && `${number(event.absorbed)} absorbed`,
      ].filter(Boolean);
      const [verb, amount] = [
        event.critical ? " crits " : " hits ",
        el("em", {}, number(event.amount)),
      ];
      return (
        mine && [
          who(event.source),
          verb,
          who(event.target),
          using,
          " for ",
          amount,
          notes.length ? ` (${notes.join(", ")})` : "",
        ]
      );
    }
    case "heal": {
      const amount = el("em.healed", {}, number(event.amount));
      return (
        mine &&
        !event.cause &&
        event.amount && [who(event.source), " heals ", who(event.target), using, " for ", amount]
      );
    }
    case "evade":
      return mine && [who(event.target), " evades ", who(event.source)];
    case "immune":
      return mine && [who(event.target), ` is immune to ${title(event.what)}`];
    case "buff":
      return event.id === me && [who(me), ` gains ${title(event.buff)}`];
    case "target":
      return hostile && event.target !== null && [who(event.id), " turns on ", who(event.target)];
    case "cast":
      return (
        hostile &&
        event.seconds && [
          who(event.id),
          ` begins ${title(event.skill)}`,
          ...([null, event.id].includes(event.target) ? [] : [" on ", who(event.target)]),
        ]
      );
    case "cast_end":
      return (
        (hostile || event.id === me) &&
        event.outcome === "interrupted" && [
          who(event.id),
          `'s ${title(event.skill)} is interrupted`,
        ]
      );
    case "revive":
      return world.units.get(event.id)?.kind === "player" && [who(event.id), " rises again"];
    case "phase":
      return event.phase && [who(event.id), ` enters the phase ${title(event.phase)}`];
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
