// The player's skills, with their keys and cooldowns.

import { byId, el, keyedList, setText } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { lacking } from "./caster.js";
import { catalog, skillLabel } from "./catalog.js";
import { describeSkill } from "./descriptions.js";
import { skillIcon } from "./looks.js";
import { showsTooltip, withTooltip } from "../shared/tooltip.js";

const KEYS = "1234567890";

/** A finger casts as it lifts, so that it can hold still to read the tooltip without casting. */
function castWhenPressed(button, skill, world, caster) {
  const waitsForLift = (event) => event.pointerType === "touch" && !skill.charge;
  button.onpointerdown = (event) => {
    // With this, the release comes here wherever the pointer has gone.
    button.setPointerCapture(event.pointerId);
    if (!waitsForLift(event)) caster.press(skill.id);
  };
  button.onpointerup = (event) => {
    if (waitsForLift(event) && !showsTooltip(button)) caster.press(skill.id);
    caster.release(skill.id);
  };
  button.onpointercancel = () => caster.release(skill.id);
  // A click without a pointer comes from the keyboard, where a second one ends a charge.
  button.onclick = (event) => {
    if (event.detail) return;
    if (world.me.cast?.stage === "charge") caster.release(skill.id);
    else caster.press(skill.id);
  };
}

export function actionBar(world, controls) {
  const slot = (skill) => {
    const [seconds, key, charges] = [el("b.seconds"), el("kbd"), el("b.charges")];
    const [icon, label] = [el(".picture"), el("small.clip")];
    const element = el(
      "button.slot",
      {},
      el(".face", {}, icon, el(".sweep"), seconds, key, charges),
      label,
    );
    let drawnFrom;
    withTooltip(element, () => describeSkill(skill));
    castWhenPressed(element, skill, world, controls.caster);
    const update = () => {
      if (drawnFrom !== catalog) {
        drawnFrom = catalog;
        icon.replaceChildren(skillIcon(skill.id));
        element.ariaLabel = label.textContent = skillLabel(skill.id);
      }
      const cooldown = world.cooldown(skill.id);
      const left = cooldown ? cooldown.end - world.now() : 0;
      const { selected } = controls;
      const aimed = skill.targets === "enemy" && selected?.alive && world.isHostile(selected);
      element.style.setProperty(
        "--left",
        percent(cooldown && left / (cooldown.end - cooldown.start)),
      );
      element.classList.toggle("unaffordable", Boolean(lacking(world, skill)) || !world.me.alive);
      element.classList.toggle(
        "far",
        Boolean(aimed) && world.me.distanceTo(selected) > skill.range,
      );
      element.classList.toggle(
        "pending",
        [controls.caster.pending, world.me.cast?.skill].includes(skill.id),
      );
      setText(charges, world.charges(skill.id) ?? "");
      setText(seconds, left > 1 ? Math.ceil(left) : "");
      setText(key, KEYS[[...world.skills.keys()].indexOf(skill.id)] ?? "");
    };
    return { element, update };
  };
  const show = keyedList(byId("actions"), (skill) => skill, slot);
  return () => show([...world.skills.values()]);
}
