// Everything that lies over the scene.

import { byId, el, keyedList, setText } from "../shared/dom.js";
import { title } from "../shared/format.js";
import { hideOrphanedTooltip, hideTooltip } from "../shared/tooltip.js";
import { actionBar } from "./actionbar.js";
import { zoneLabel } from "./catalog.js";
import { castBar, unitFrame } from "./frames.js";
import { combatLog } from "./log.js";
import { drawMinimap } from "./minimap.js";
import { sideOf } from "./sprite.js";
import { threatMeter } from "./threat.js";

const MAX_PARTY = 6;
const OUTCOMES = { won: "Victory", wiped: "Defeat" };
// Where the log has a corner of its own, as in layout.css.
const ROOMY = matchMedia("(width > 1000px) and (height > 500px)");

function showLog(shown) {
  byId("chronicle").hidden = !shown;
  byId("show-log").ariaExpanded = String(shown);
  byId("log").scrollTop = byId("log").scrollHeight;
}
ROOMY.onchange = () => showLog(ROOMY.matches);

/** Shows a line that fades by itself. */
export function announce(id, text) {
  byId(id).replaceChildren(el("span", {}, text));
}

const inParty = (unit, me) =>
  unit.owner === me.id || (me.party !== null && unit.party === me.party);

/** The player's party and pets, and after them the other friendly players in view. */
function companions(world) {
  const { me } = world;
  const friendly = (unit) => unit.kind === "player" && sideOf(world, unit) === "ally";
  return [...world.units.values()]
    .filter((unit) => unit !== me && (inParty(unit, me) || friendly(unit)))
    .sort((a, b) => Number(inParty(b, me)) - Number(inParty(a, me)));
}

function partyFrames(world, controls) {
  const show = keyedList(
    byId("party"),
    (unit) => unit,
    (unit) => {
      const { element, update } = unitFrame(world, { small: true });
      element.onclick = () => controls.select(unit);
      return {
        element,
        update() {
          update(unit);
          element.classList.toggle("in-party", inParty(unit, world.me));
          element.classList.toggle("selected", unit === controls.selected);
        },
      };
    },
  );
  return () => show(companions(world).slice(0, MAX_PARTY));
}

/** What a dead player may do, by the zone's `rule`, which is null where it has none. */
function showFallen(world, rule) {
  byId("fallen").hidden = world.me.alive;
  const wait = Math.ceil((world.reviveTime ?? 0) - world.now());
  const notes = [
    wait === Infinity ? "Here, only an ally can raise you." : wait > 0 && `Wait ${wait} s.`,
    rule?.where === "entry" && "You will rise at the entrance.",
    rule?.during_fight === false && wait !== Infinity && "The fight must end first.",
  ];
  byId("revive").hidden = wait === Infinity;
  byId("revive").disabled = wait > 0;
  setText(byId("revival"), notes.filter(Boolean).join(" "));
}

export function makeHud(game, controls) {
  const { world } = game;
  const [mine, target, cast] = [unitFrame(world), unitFrame(world), castBar(world)];
  for (const id of ["party", "threats", "actions", "log", "complaint", "speech"]) {
    byId(id).replaceChildren();
  }
  byId("me").replaceChildren(mine.element);
  byId("target").replaceChildren(target.element);
  byId("casting").replaceChildren(cast.element);
  mine.element.onclick = () => controls.select(world.me);
  byId("revive").onclick = () => controls.send({ op: "revive" });
  byId("leave").onclick = () => game.close();
  byId("show-log").onclick = () => showLog(byId("chronicle").hidden);
  showLog(ROOMY.matches);
  hideTooltip();

  const log = combatLog(world);
  const parts = [partyFrames, actionBar, threatMeter].map((make) => make(world, controls));
  const underWay = new Set();
  let revival = null;

  return {
    hear(event) {
      log.hear(event);
      switch (event.ev) {
        case "welcome":
        case "zone":
          revival = null;
          underWay.clear();
          return announce("herald", zoneLabel(event.zone));
        case "phase":
          return event.phase && announce("herald", title(event.phase));
        case "announce":
          return announce("speech", event.text);
        case "encounter":
          // An outcome from before the player came is no news.
          if (event.state === "on") underWay.add(event.encounter);
          else if (underWay.delete(event.encounter))
            announce("herald", OUTCOMES[event.state] ?? "");
          return;
        case "portal_refused":
          return announce("complaint", event.message);
        case "revival":
          revival = event;
      }
    },
    update() {
      const { me } = world;
      mine.update(me);
      target.update(controls.selected);
      cast.update(me);
      for (const update of [...parts, log.update]) update();
      hideOrphanedTooltip();
      drawMinimap(world, controls.selected);
      const ping = game.latency === null ? "" : ` · ${Math.round(1000 * game.latency)} ms`;
      setText(byId("zone"), zoneLabel(world.zone));
      setText(byId("place"), me.at.map(Math.round).join(", ") + ping);
      showFallen(world, revival);
      byId("reconnecting").hidden = game.status !== "reconnecting";
      byId("shade").classList.toggle(
        "hunted",
        world.enemies().some((unit) => unit.target === me.id),
      );
    },
  };
}
