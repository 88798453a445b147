// The threat meter: where the player stands with each monster that hates them.

import { byId, el, keyedList, setText } from "../shared/dom.js";
import { number, percent } from "../shared/format.js";
import { nameOf } from "./catalog.js";

const MAX_ROWS = 4;
const DANGER_SHARE = 0.8;

/** `share` is how much of the way to pulling the monster the player has come. */
function reading(monster, me) {
  const { hate, top, pull } = monster.standing;
  if (monster.target === me.id) return { level: "aggro", share: 1, verdict: "You have aggro" };
  if (pull === undefined) {
    return { level: "held", share: hate / top, verdict: "Held on another" };
  }
  const share = hate / pull;
  // Past the mark, a monster still waits for the next change of hate to turn.
  const verdict = pull > hate ? `${number(pull - hate)} to pull` : "About to pull";
  return { level: share >= DANGER_SHARE ? "danger" : "safe", share, verdict };
}

export function threatMeter(world, controls) {
  const show = keyedList(
    byId("threats"),
    (monster) => monster,
    (monster) => {
      const [rank, verdict, figures] = [el("b.rank"), el("b.verdict"), el("span.muted")];
      const fill = el(".fill");
      const element = el(
        "button.threat",
        { onclick: () => controls.select(monster) },
        rank,
        el(".heading", {}, el("span.name.clip", {}, nameOf(monster)), verdict),
        el(".bar", {}, fill),
        figures,
      );
      const update = () => {
        const { hate, top, pull, rank: place } = monster.standing;
        const now = reading(monster, world.me);
        element.dataset.level = now.level;
        element.classList.toggle("selected", monster === controls.selected);
        fill.style.width = percent(now.share);
        setText(rank, `#${place}`);
        setText(verdict, now.verdict);
        const mark = pull === undefined ? `top ${number(top)}` : `pulls at ${number(pull)}`;
        setText(figures, `${number(hate)} hate · ${mark}`);
      };
      return { element, update };
    },
  );

  return () => {
    const haters = [...world.units.values()].filter((unit) => unit.alive && unit.standing);
    const urgency = (unit) =>
      2 * Number(unit === controls.selected) + Number(unit.target === world.me.id);
    show(haters.sort((a, b) => urgency(b) - urgency(a)).slice(0, MAX_ROWS));
    const more = haters.length - MAX_ROWS;
    setText(
      byId("threat-note"),
      more > 0 ? `and ${more} more` : haters.length ? "" : "Nothing hates you yet.",
    );
  };
}
