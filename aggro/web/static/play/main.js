// From the lobby into the game and back. A reload goes straight back into the game.

import { Connection, catalog as askCatalog, lobby as askLobby } from "../client/connection.js";
import { byId, recall, remember, socketUrl, takeToken } from "../shared/dom.js";
import { useCatalog } from "./catalog.js";
import { Controls } from "./controls.js";
import { announce, makeHud } from "./hud.js";
import { Lobby } from "./lobby.js";
import { whyOutside } from "./refusals.js";
import { Scene } from "./scene.js";

const PLAY_URL = socketUrl("play");
const RETRY_MILLISECONDS = 2000;

const lobby = new Lobby(play);

async function play(options, { reloaded = false } = {}) {
  // After a reload or a Leave, this tab's last unit may still linger, and hold the name.
  const who = ({ token, unit, name }) => token ?? `${unit}/${name}`;
  const last = recall("last");
  const before = last && who(last.options) === who(options) ? last : null;
  const game = new Connection(PLAY_URL);
  const scene = new Scene(byId("scene"), game.world);
  const controls = new Controls(game, scene, (text) => announce("complaint", text));
  const hud = makeHud(game, controls);
  const over = new AbortController();
  // For trying the connection module from the browser's console.
  Object.assign(window, { game, scene });

  game.on("event", (event) => {
    if (game.world.me) for (const part of [scene, controls, hud]) part.hear(event);
  });
  game.on("welcome", ({ resume, id }) => {
    remember("last", { options, resume, id });
    remember("playing", true);
  });
  // Without it, things go by their ids until the next welcome.
  const loadCatalog = () => game.catalog().then(useCatalog, () => {});
  game.on("welcome", loadCatalog);
  game.on("reload", loadCatalog);
  game.on("retry", ({ cause }) => lobby.say(`${whyOutside(cause, options)} Trying again…`));
  game.on("status", ({ status, cause }) => {
    if (status !== "closed") return;
    over.abort();
    remember("playing", false);
    if (options.token) remember("last", null);
    byId("hud").hidden = true;
    lobby.show(whyOutside(cause, options));
  });

  lobby.wait(() => game.close());
  try {
    await game.join({ ...options, resume: before?.resume });
  } catch {
    return;
  }
  lobby.hide();
  byId("hud").hidden = false;
  if (reloaded && !options.token && before.id !== game.world.me.id) {
    announce("speech", "Your last visit had ended, so you start afresh.");
  }
  controls.listen(over.signal);
  const frame = () => {
    if (over.signal.aborted) return;
    requestAnimationFrame(frame);
    controls.advance();
    const marks = controls.marks;
    scene.draw(marks);
    scene.canvas.style.cursor = marks.aim ? "crosshair" : marks.hovered ? "pointer" : "";
    hud.update();
  };
  frame();
}

function labelLobby(catalog) {
  useCatalog(catalog);
  lobby.drawClasses();
}

async function start(token) {
  let offer;
  try {
    offer = await askLobby(PLAY_URL);
  } catch (refused) {
    lobby.show(`${whyOutside(refused, {})} Trying again…`);
    return setTimeout(start, RETRY_MILLISECONDS, token);
  }
  lobby.offer(offer);
  if (token) play({ token });
  else if (recall("playing")) play(recall("last").options, { reloaded: true });
  else if (offer.guests) askCatalog(PLAY_URL).then(labelLobby, () => {});
}

// A link with a token that is opened in this tab loads no new page by itself.
addEventListener("hashchange", () => location.reload());
start(takeToken());
