import { Connection, lobby as askLobby } from "../client/connection.js";
import { byId, recall, remember, socketUrl, takeToken } from "../shared/dom.js";
import { Controls } from "./controls.js";
import { announce, makeHud } from "./hud.js";
import { Lobby } from "./lobby.js";
import { Scene } from "./scene.js";

const PLAY_URL = socketUrl("play");
const RETRY_MILLISECONDS = 2000;
const FAREWELLS = {
  closed: "",
  kicked: "An operator removed you from the game.",
  replaced: "This character is now being played from somewhere else.",
};

const lobby = new Lobby(play);
const knownSkills = new Map();

async function play(options) {
  const game = new Connection(PLAY_URL);
  const scene = new Scene(byId("scene"), game.world, knownSkills);
  const controls = new Controls(game, scene, (text) => announce("complaint", text));
  const hud = makeHud(game, controls);
  const over = new AbortController();
  const who = options.token ?? `${options.unit}/${options.name}`;
  const left = recall("resume");
  // For trying the connection module from the browser's console.
  Object.assign(window, { game, scene });

  game.on("event", (event) => {
    if (game.world.me) for (const part of [scene, controls, hud]) part.hear(event);
  });
  // With this, reloading the page takes over a unit that still lingers in the world.
  game.on("welcome", ({ resume }) => remember("resume", { who, resume }));
  game.on("status", ({ status, cause }) => {
    if (status !== "closed") return;
    over.abort();
    byId("hud").hidden = true;
    lobby.show(FAREWELLS[cause.message] ?? cause.message);
  });

  lobby.wait();
  try {
    await game.join({ ...options, resume: left?.who === who ? left.resume : undefined });
  } catch {
    return;
  }
  lobby.hide();
  byId("hud").hidden = false;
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

async function start(linked) {
  let offer;
  try {
    offer = await askLobby(PLAY_URL);
  } catch (refused) {
    lobby.show(`Waiting for the server: ${refused.message}`);
    return setTimeout(start, RETRY_MILLISECONDS, linked);
  }
  for (const skill of offer.units.flatMap((unit) => unit.skills)) knownSkills.set(skill.id, skill);
  lobby.offer(offer);
  if (linked) play({ token: linked });
}

const token = takeToken();
lobby.token = token;
// A link with a token that is opened in this tab loads no new page by itself.
addEventListener("hashchange", () => location.reload());
start(token);
