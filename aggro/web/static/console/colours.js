export const KIND_COLOURS = { player: "#6cb4ff", monster: "#ff6b5b", npc: "#6fd68b" };

const SERIES = [
  "#6cb4ff",
  "#ffb347",
  "#6fd68b",
  "#d79bff",
  "#ff8fa3",
  "#5fe0d8",
  "#e8e27a",
  "#b0b8c8",
];
const NAMES_KEPT = 1000;
const given = new Map();

/** Called for each new choice of unit, so that its table gets the colours that differ most. */
export const forgetColours = () => given.clear();

/** A name keeps its colour, in the hate table and in the plot alike. */
export function nameColour(name) {
  if (given.size > NAMES_KEPT) given.clear();
  if (!given.has(name)) given.set(name, SERIES[given.size % SERIES.length]);
  return given.get(name);
}
