import { byId, el, keyedList, setText } from "../shared/dom.js";
import { number, percent, title } from "../shared/format.js";
import { skillIcon } from "./looks.js";

const KEYS = "1234567890";
const AIMS = {
  enemy: "On an enemy",
  ally: "On an ally, or yourself",
  self: "On yourself",
  ground: "Press, then click the ground",
  dead_ally: "On a fallen ally",
};

function facts(skill) {
  const { area } = skill;
  return [
    skill.targets !== "self" && `${number(skill.range)} m range`,
    area && `${number(area.size)} m ${area.shape}`,
    skill.cast_time && `${number(skill.cast_time)} s cast`,
    skill.charge && `hold up to ${number(skill.charge)} s`,
    skill.channel && `${number(skill.channel)} s channel`,
    skill.cooldown && `${number(skill.cooldown)} s cooldown`,
    skill.cost && `${number(skill.cost)} mana`,
  ].filter(Boolean);
}

export function actionBar(world, controls) {
  const slot = (skill) => {
    const [seconds, key] = [el("b.seconds"), el("kbd")];
    const lines = [AIMS[skill.targets], ...facts(skill)].map((fact) => el("span", {}, fact));
    const element = el(
      "button.slot",
      {
        ariaLabel: title(skill.id),
        onpointerdown: () => controls.press(skill.id),
        onpointerup: () => controls.release(skill.id),
        // A click without a pointer comes from the keyboard.
        onclick: (event) => event.detail || controls.press(skill.id),
      },
      el(".face", {}, skillIcon(skill.id), el(".sweep"), seconds, key),
      el("small.clip", {}, title(skill.id)),
      el(".tip.panel", {}, el("b", {}, title(skill.id)), lines),
    );
    const update = () => {
      const cooldown = world.cooldown(skill.id);
      const left = cooldown ? cooldown.end - world.now() : 0;
      const { selected } = controls;
      const aimed = skill.targets === "enemy" && selected?.alive && world.isHostile(selected);
      element.style.setProperty(
        "--left",
        percent(cooldown && left / (cooldown.end - cooldown.start)),
      );
      element.classList.toggle("unaffordable", world.mana < skill.cost || !world.me.alive);
      element.classList.toggle(
        "far",
        Boolean(aimed) && world.me.distanceTo(selected) > skill.range,
      );
      element.classList.toggle(
        "pending",
        [controls.pending, world.me.cast?.skill].includes(skill.id),
      );
      setText(seconds, left > 1 ? Math.ceil(left) : "");
      setText(key, KEYS[[...world.skills.keys()].indexOf(skill.id)] ?? "");
    };
    return { element, update };
  };
  const show = keyedList(byId("actions"), (skill) => skill, slot);
  return () => show([...world.skills.values()]);
}
