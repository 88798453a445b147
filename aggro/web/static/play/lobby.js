// The first screen: a class, a name and a place, or else a token.

import { byId, el, fitCanvas, recall, remember, setText } from "../shared/dom.js";
import { number, title } from "../shared/format.js";
import { Camera } from "./camera.js";
import { entryOf, unitLabel } from "./catalog.js";
import { describeSkill } from "./descriptions.js";
import { drawFigure } from "./figures.js";
import { Ground } from "./ground.js";
import { skillIcon, unitLook } from "./looks.js";
import { glow, oval } from "./paint.js";
import { hideTooltip, withTooltip } from "../shared/tooltip.js";

function classCard(unit, checked) {
  const look = unitLook({ unit: unit.id, kind: "player" });
  const figure = el("canvas", { width: 300, height: 300 });
  const context = figure.getContext("2d");
  glow(context, 150, 170, 140, look.colour, 0.3);
  oval(context, 150, 276, 62, 14, "#00000070");
  context.translate(142, 274);
  context.scale(3.9, 3.9);
  drawFigure(context, look, {});
  const { max_hp: health, max_mana: mana, attack } = unit.stats;
  const stats = [
    `${number(health)} health`,
    mana ? `${number(mana)} mana` : `${number(attack)} attack`,
  ];
  return el(
    "label.card",
    { style: { "--colour": look.colour } },
    el("input", { type: "radio", name: "unit", value: unit.id, checked }),
    figure,
    el("b.clip", {}, unitLabel(unit.id)),
    el("span.blurb", {}, entryOf(unit.id, ["units"])?.description),
    el("span.muted", {}, stats.join(" · ")),
    el(
      ".kit",
      {},
      unit.skills.map((skill) =>
        withTooltip(el("span", {}, skillIcon(skill.id)), () => describeSkill(skill)),
      ),
    ),
  );
}

export class Lobby {
  #form = byId("lobby");
  #places = [];
  #offer = null;
  #ground = new Ground();

  /** `enter` is called with the options for a join. */
  constructor(enter) {
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      enter(this.#choices());
    };
    this.#form.oninput = () => this.#showWhatApplies();
    addEventListener("resize", () => this.#form.hidden || this.#drawBackdrop());
  }

  /** A token is used once: after it, the player chooses afresh. */
  show(problem = "") {
    this.#form.hidden = false;
    this.#form.elements.token.value = "";
    byId("signed").open = this.#offer?.guests === false;
    this.#setWaiting(false);
    this.#showWhatApplies();
    this.say(problem);
    this.#drawBackdrop();
  }

  /** A join waits for a server that is busy or away, until the player calls `cancel`. */
  wait(cancel) {
    this.#setWaiting(true);
    this.say("");
    byId("cancel").onclick = cancel;
  }

  hide() {
    this.#setWaiting(false);
    this.#form.hidden = true;
  }

  #setWaiting(waiting) {
    hideTooltip();
    byId("enter").disabled = waiting || !this.#offer;
    byId("cancel").hidden = !waiting;
    setText(byId("enter"), waiting ? "Joining…" : "Enter the world");
  }

  say(problem) {
    setText(byId("problem"), problem);
  }

  offer(offer) {
    const { elements } = this.#form;
    const before = recall("choices") ?? {};
    this.#offer = offer;
    this.#places = offer.zones.flatMap((zone) => zone.entries.map((entry) => ({ zone, entry })));
    this.drawClasses(before.unit);
    elements.place.replaceChildren(
      ...this.#places.map(({ zone, entry }) => new Option(`${title(zone.id)}: ${title(entry)}`)),
    );
    elements.name.value ||= before.name ?? `guest-${Math.floor(1000 + 9000 * Math.random())}`;
    elements.place.value = before.place;
    elements.place.selectedIndex = Math.max(0, elements.place.selectedIndex);
    elements.party.value = before.party ?? "";
    this.show(offer.units.length ? "" : "This world has no unit of the kind player.");
    (offer.guests ? byId("enter") : elements.token).focus({ preventScroll: true });
  }

  drawClasses(chosenId = this.#form.elements.unit?.value) {
    const { units } = this.#offer;
    const chosen = units.find((unit) => unit.id === chosenId) ?? units[0];
    byId("classes").replaceChildren(...units.map((unit) => classCard(unit, unit === chosen)));
  }

  #showWhatApplies() {
    if (!this.#offer) return;
    const { elements } = this.#form;
    const guest = this.#offer.guests && !elements.token.value.trim();
    for (const part of this.#form.querySelectorAll(".guest")) part.hidden = !guest;
    elements.name.required = guest;
    elements.token.required = !this.#offer.guests;
    setText(
      byId("signed").firstElementChild,
      this.#offer.guests ? "Sign in with a token" : "This server takes no guests: paste your token",
    );
  }

  #choices() {
    const { name, unit, place, party, token } = this.#form.elements;
    // A token says who the character is, and the server knows where it was.
    if (token.value.trim()) return { token: token.value.trim() };
    const { zone, entry } = this.#places[place.selectedIndex] ?? {};
    const who = { name: name.value.trim(), unit: unit?.value };
    remember("choices", { ...who, place: place.value, party: party.value });
    return {
      ...who,
      zone: zone?.id,
      entry,
      party: party.value.trim() || undefined,
    };
  }

  #drawBackdrop() {
    const { context, width, height, ratio } = fitCanvas(byId("scene"));
    const camera = new Camera();
    camera.resize(width, height);
    this.#ground.draw(context, camera, this.#offer?.zones[0]?.id ?? "meadow", ratio);
  }
}
