// How units and skills look. The protocol carries no art, so it is chosen by words in their ids,
// and anything else gets a plain look in a colour of its own.

import { hashText } from "../shared/format.js";
import { entryOf } from "./catalog.js";

const STEEL = "#b9c4d2";
const SKIN = "#f0c29b";
const BONE = "#e8e2cc";

// prettier-ignore
const UNITS = [
  [/king|lich|lord/, { size: 1.9, skin: BONE, cloth: "#3a3350", cape: "#7a1f3a", head: ["skull", "crown"], ribs: true, pauldron: "#6d6a86", weapon: "axe", glow: "#6ff0e0" }],
  [/skelet|bone|tomb|zombie|ghoul/, { size: 0.95, skin: BONE, cloth: "#38343a", legs: BONE, head: ["skull"], ribs: true, weapon: "sword", glow: "#6ff0e0" }],
  [/ogre|troll|giant|boss/, { size: 1.85, girth: 1.5, skin: "#a3a067", cloth: "#a3a067", legs: "#6b4a30", head: ["tusks"], strap: true, weapon: "club" }],
  [/shaman|witch/, { size: 0.85, skin: "#8fbf5a", cloth: "#7b4a8c", robe: true, head: ["ears", "feathers"], weapon: "staff", glow: "#9dff70" }],
  [/goblin|orc|kobold/, { size: 0.8, skin: "#8fbf5a", cloth: "#7a5636", head: ["ears"], weapon: "dagger" }],
  [/raider|bandit/, { cloth: "#8c3b32", head: ["hood", "mask"], hood: "#5a2a26", strap: true, weapon: "axe" }],
  [/boar|pig|bear/, { beast: "boar", size: 1, fur: "#7d5a44", mane: "#43302a" }],
  [/wolf|warg/, { beast: "wolf", size: 1.1, fur: "#818996", mane: "#c9ced6", glow: "#ffd24a" }],
  [/hound|dog|fox|cat\b|\brat/, { beast: "wolf", size: 0.85, fur: "#c08a4d", mane: "#f0dcb8" }],
  [/tank|knight|paladin/, { size: 1.08, girth: 1.12, cloth: STEEL, tabard: "#3565b8", cape: "#24447e", head: ["helm"], plume: "#4f8df0", pauldron: STEEL, weapon: "sword", shield: "#3565b8", colour: "#6cb4ff" }],
  [/guard|soldier/, { cloth: "#8d97a5", tabard: "#c9a13f", head: ["helm"], plume: "#e9bd66", pauldron: STEEL, weapon: "spear", shield: "#a8822c" }],
  [/heal|priest|cleric|druid/, { cloth: "#f2ecdc", robe: true, tabard: "#e2b44f", head: ["hood"], hood: "#fbf7ea", weapon: "staff", glow: "#ffe98c", colour: "#f5e3a1" }],
  [/mage|wizard|sorcer/, { cloth: "#6a48c4", robe: true, tabard: "#46308c", head: ["beard", "hat"], hood: "#5a3cb0", weapon: "staff", glow: "#6fd4ff", colour: "#b79bff" }],
  [/rogue|thief|assassin/, { girth: 0.9, cloth: "#3c4654", cape: "#1f5148", head: ["hood", "mask"], hood: "#27665a", strap: true, weapon: "dagger", offhand: true, colour: "#62d6b4" }],
  [/harpoon|hunter|ranger|lancer/, { cloth: "#2f7f86", cape: "#1d4f58", head: ["hair", "beard"], hood: "#d9d4c4", strap: true, weapon: "spear", colour: "#7fd8d0" }],
  [/fighter|warrior|hero/, { cloth: "#b0452f", head: ["hair"], hood: "#6b3d1e", strap: true, pauldron: STEEL, weapon: "greatsword", colour: "#ff9a6b" }],
];

// Each icon is one stroked path in a 24 × 24 box.
// prettier-ignore
const SKILLS = [
  [/fire|flam|burn|frenz|rage|grit/, "#ff8a3c", "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-3 2-4 2-7 2 1 2 3 3 3 2-2 0-5 2-9zM12 14c3 3 2 5 0 5s-3-2 0-5"],
  [/lance|arrow|shot|spear/, "#8fe3ff", "M3 21 14 10M21 3l-9 3 2 4 4 2zM4 14l3-3M10 20l3-3"],
  [/ice\b|^ice|frost|blizz|chill/, "#8fe3ff", "M12 2v20M3.5 7l17 10M20.5 7l-17 10M9 4l3 3 3-3M9 20l3-3 3 3M3 11l4.5-1.5L7 5M21 13l-4.5 1.5L17 19"],
  [/thunder|shock|shaken|storm/, "#ffe066", "M14 2 5 14h6l-1 8 9-13h-6z"],
  [/shield|wall|block|devo|ward/, "#8db9ff", "M12 2l8 3v7c0 5-4 8-8 10-4-2-8-5-8-10V5zM12 7v10M8 11h8"],
  [/taunt|roar|shout/, "#ff6b5b", "M3 10v4h3l7 5V5l-7 5zM17 9q2 3 0 6M20 6q4 6 0 12"],
  [/hook|pull|grapple|harpoon|chain/, "#9fd0c8", "M14 2v3M14 5a2 2 0 1 0 .1 0M14 9v7a5 5 0 0 1-10 0v-3l4 3"],
  [/rush|charge|dash|leap|blink/, "#ffb86b", "M12 5l8 7-8 7M6 7l5 5-5 5M2 12h3"],
  [/sunder|smash|stomp|slam|crush|backhand|knock/, "#ffb86b", "M13 2l9 9-4 4-9-9zM13 11 3 21M3 9l2 1M15 21l-1-2"],
  [/venom|poison|decay|acid|plague|puddle|(^|_)rot/, "#a4e04d", "M12 2c3 5 7 8 7 13a7 7 0 0 1-14 0c0-5 4-8 7-13zM9 15q0 3 3 3"],
  [/whirl|spin|sweep|cyclone/, "#ffb86b", "M12 12a2 2 0 0 1 4 0 5 5 0 0 1-10 0 7.5 7.5 0 0 1 15-1M3 14a9.5 9.5 0 0 0 13 7"],
  [/hex|curse|death|dead/, "#c78bff", "M7 21v-4c-7-5-3-14 5-14s12 9 5 14v4zM9 11v2M15 11v2M12 18v3"],
  [/stealth|fade|hide|vanish/, "#a9a4d9", "M2 12q10-13 20 0-10 13-20 0zM9 12a3 3 0 0 1 4-3M4 21 20 3"],
  [/kick|interrupt|daze|stun/, "#ffe066", "M12 2l2 7 7-3-4 6 5 5-7-1-3 6-2-7-8 1 6-5-3-7 5 3z"],
  [/trick|redirect/, "#62d6b4", "M4 8h15l-4-4M20 16H5l4 4"],
  [/hound|pet|summon|call/, "#e0b47c", "M12 12c-7 4-6 10 0 8 6 2 7-4 0-8zM4 10v2M9 5v3M15 5v3M20 10v2"],
  [/renew|growth/, "#7be38f", "M5 19C3 9 10 4 21 3c0 12-6 18-16 16zM3 21 14 10"],
  [/hymn|song|chant/, "#ffe98c", "M9 18V5l11-2v13M9 18a3 3 0 1 1 0-.1M20 16a3 3 0 1 1 0-.1M9 9l11-2"],
  [/cleanse|dispel|bless/, "#b8f1ff", "M10 4q1 8 8 9-7 1-8 9-1-8-8-9 7-1 8-9zM19 2v6M16 5h6"],
  [/raise|resur|reviv/, "#ffe98c", "M12 11c-6-4-3-9 0-9s6 5 0 9v11M5 13h14"],
  [/mend|heal|patch|cure/, "#7be38f", "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z"],
  [/stab|strike|slash|cleave/, "#ff9a8a", "M21 3h-5L7 14l3 3 11-9zM4 12l8 8M8 16l-5 5"],
];
const SCHOOLS = new Map([
  ["magic", "#c9a6ff"],
  ["pure", "#b6ec6a"],
]);
const SPARK = "M12 2l3 7 7 3-7 3-3 7-3-7-7-3 7-3z";

const unitLooks = new Map();

/** @param {{ unit: string, kind: string }} unit */
export function unitLook({ unit, kind }) {
  const key = `${kind} ${unit}`;
  if (!unitLooks.has(key)) {
    const hue = Math.round(360 * hashText(unit));
    const plain =
      kind === "monster"
        ? { skin: `hsl(${hue} 35% 55%)`, girth: 1.2, head: ["horns"], weapon: "club" }
        : { head: ["hair"], hood: "#4a3320", weapon: "sword" };
    const known = UNITS.find(([words]) => /** @type {RegExp} */ (words).test(unit.toLowerCase()));
    const colours = { cloth: `hsl(${hue} 40% 40%)`, colour: `hsl(${hue} 70% 72%)` };
    unitLooks.set(key, { size: 1, girth: 1, skin: SKIN, ...colours, ...(known?.[1] ?? plain) });
  }
  return unitLooks.get(key);
}

/** For a skill, a buff or a field. Words in its `icon` count, or else those in its id. */
export function skillLook(id) {
  const name = (entryOf(id)?.icon ?? id).toLowerCase();
  const known = SKILLS.find(([words]) => /** @type {RegExp} */ (words).test(name));
  const [, colour, path] = known ?? [0, `hsl(${Math.round(360 * hashText(id))} 80% 72%)`, SPARK];
  return { colour: String(colour), path: String(path) };
}

export function schoolColour(school) {
  return SCHOOLS.get(school) ?? skillLook(school).colour;
}

export function skillIcon(id) {
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [icon, path, look] = [svg("svg"), svg("path"), skillLook(id)];
  path.setAttribute("d", look.path);
  icon.setAttribute("viewBox", "-5 -5 34 34");
  icon.classList.add("icon");
  icon.style.color = look.colour;
  icon.append(path);
  return icon;
}
