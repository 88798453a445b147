// Everything that lies over the scene.

import { byId, el, fitCanvas, keyedList, setText } from "../shared/dom.js";
import { title } from "../shared/format.js";
import { actionBar } from "./actionbar.js";
import { castBar, unitFrame } from "./frames.js";
import { combatLog } from "./log.js";
import { oval } from "./paint.js";
import { SIDE_COLOURS, sideOf } from "./sprite.js";
import { threatMeter } from "./threat.js";
import { hideOrphanedTooltip, hideTooltip } from "../shared/tooltip.js";

const MAX_PARTY = 6;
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

function drawMinimap(world, selected) {
  const { context, width, height } = fitCanvas(byId("minimap"));
  const [[myX, myY], scale] = [world.me.at, width / 2 / world.view];
  context.clearRect(0, 0, width, height);
  for (const unit of [...world.units.values(), world.me]) {
    if (!unit.alive) continue;
    const [x, y] = [
      width / 2 + (unit.at[0] - myX) * scale,
      height / 2 - (unit.at[1] - myY) * scale,
    ];
    if (unit === selected) oval(context, x, y, 5, 5, "#fff");
    oval(context, x, y, 3, 3, SIDE_COLOURS[sideOf(world, unit)]);
  }
}

export function makeHud(game, controls) {
  const { world } = game;
  const [mine, target, cast] = [unitFrame(world), unitFrame(world), castBar(world)];
  for (const id of ["party", "threats", "actions", "log"]) byId(id).replaceChildren();
  byId("me").replaceChildren(mine.element);
  byId("target").replaceChildren(target.element);
  byId("casting").replaceChildren(cast.element);
  mine.element.onclick = () => controls.select(world.me);
  byId("revive").onclick = () => controls.send({ op: "revive" });
  byId("leave").onclick = () => game.close();
  byId("show-log").onclick = () => showLog(byId("chronicle").hidden);
  byId("complaint").replaceChildren();
  showLog(ROOMY.matches);
  hideTooltip();

  const showParty = keyedList(
    byId("party"),
    (unit) => unit,
    (unit) => {
      const { element, update } = unitFrame(world, { small: true });
      element.onclick = () => controls.select(unit);
      return {
        element,
        update() {
          update(unit);
          element.classList.toggle("selected", unit === controls.selected);
        },
      };
    },
  );
  const log = combatLog(world);
  const parts = [actionBar(world, controls), threatMeter(world, controls), log.update];

  return {
    hear(event) {
      log.hear(event);
      if (event.ev === "welcome" || event.ev === "zone")
        announce("herald", title(event.zone.split(":")[0]));
      if (event.ev === "phase" && event.phase) announce("herald", title(event.phase));
    },
    update() {
      const { me } = world;
      const units = [...world.units.values()];
      const friends = units.filter(
        (unit) =>
          sideOf(world, unit) === "ally" && (unit.kind === "player" || unit.owner === me.id),
      );
      mine.update(me);
      target.update(controls.selected);
      cast.update(me);
      showParty(friends.slice(0, MAX_PARTY));
      for (const update of parts) update();
      hideOrphanedTooltip();
      drawMinimap(world, controls.selected);
      const ping = game.latency === null ? "" : ` · ${Math.round(1000 * game.latency)} ms`;
      setText(byId("zone"), title(world.zone.split(":")[0]));
      setText(byId("place"), me.at.map(Math.round).join(", ") + ping);
      byId("fallen").hidden = me.alive;
      byId("reconnecting").hidden = game.status !== "reconnecting";
      byId("shade").classList.toggle(
        "hunted",
        world.enemies().some((unit) => unit.target === me.id),
      );
    },
  };
}
