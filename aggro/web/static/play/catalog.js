// What things are called and what they do, from the server's catalog. Until that has come, and for
// whatever has no label, the id serves.

import { title } from "../shared/format.js";

/** @type {any} Replaced as a whole, so that a view can tell when to draw itself again. */
export let catalog = null;

export function useCatalog(latest) {
  catalog = latest;
}

/** A trigger's damage has its buff's id as `skill`, so an id may be from any of these. */
export function entryOf(id, sections = ["skills", "buffs", "fields"]) {
  return sections.map((section) => catalog?.[section].get(id)).find(Boolean);
}

function labelIn(sections, id) {
  const label = entryOf(id, sections)?.label ?? id;
  return label === id ? title(id) : label;
}

export const skillLabel = (id) => labelIn(undefined, id);
export const buffLabel = (id) => labelIn(["buffs"], id);
export const unitLabel = (id) => labelIn(["units"], id);

/** What one unit is called. A monster with no label of its own takes its type's, if that has one. */
export function nameOf({ label, name, kind, unit }) {
  const ofType = (kind !== "player" && entryOf(unit, ["units"])?.label) || unit;
  return label ?? (ofType === unit ? name : ofType);
}

/** An instance is called by its zone. */
export const zoneLabel = (zone) => title(zone.split(":")[0]);
