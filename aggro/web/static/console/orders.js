// The requests with which an operator changes the world. Each becomes a form in Steer.
//
// `request` makes the fields from the form's values and from `on`, the zone and unit that were
// chosen when it was sent. `done` says what happened, and always names what it happened to.

const POINT = [
  { name: "x", type: "number" },
  { name: "y", type: "number" },
];
const required = (field) => ({ ...field, required: true });
const isMonster = (unit) => unit && unit.kind !== "player";
const isPlayer = (unit) => unit?.kind === "player";
const isAlive = (unit) => unit && unit.state !== "dead";
const named = (_, { label }) => ({ name: label });
const ids = (text = "") => text.split(/[\s,]+/).filter(Boolean);
const listed = (values) => [values].flat().join(", ") || "none";
const place = ({ at }) => at.map((each) => each.toFixed(1)).join(", ");

function point({ x, y }) {
  if (x === undefined && y === undefined) return undefined;
  if (x === undefined || y === undefined) throw new Error("give both x and y");
  return [x, y];
}

const LOADOUT = ["level", "equipment", "skills"];

/** @type {any[]} */
export const ORDERS = [
  {
    op: "set_hate",
    title: "Set hate",
    applies: isMonster,
    fields: [required({ name: "target" }), required({ name: "value", type: "number" })],
    request: (values, { label }) => ({ name: label, ...values }),
    done: (_, { label }, { target, value }) => `${label} now has ${value} hate for ${target}.`,
  },
  {
    op: "teleport",
    title: "Teleport",
    applies: Boolean,
    hint: "Click the map to fill in x and y, or name a zone or an entry.",
    fields: [...POINT, { name: "zone" }, { name: "instance" }, { name: "entry" }],
    request({ x, y, ...rest }, { label }) {
      const to = point({ x, y });
      if (!to && !rest.zone && !rest.entry) throw new Error("give x and y, a zone or an entry");
      if (to && rest.entry) throw new Error("give x and y, or an entry, but not both");
      return { name: label, to, ...rest };
    },
    done: (unit, { label }) => `Moved ${label} to ${place(unit)} in ${unit.zone}.`,
  },
  {
    op: "reset",
    title: "Reset",
    applies: isMonster,
    hint: "Empties its hate table and sends it home.",
    request: named,
    done: (_, { label }) => `Reset ${label}.`,
  },
  {
    op: "kill",
    title: "Kill",
    applies: isAlive,
    request: named,
    done: (_, { label }) => `Killed ${label}.`,
  },
  {
    op: "revive",
    title: "Revive",
    applies: (unit) => unit?.state === "dead",
    request: named,
    done: (_, { label }) => `Revived ${label}.`,
  },
  {
    op: "buff",
    title: "Buff",
    applies: isAlive,
    fields: [required({ name: "buff" })],
    request: (values, { label }) => ({ name: label, ...values }),
    done: (_, { label }, { buff }) => `Gave ${buff} to ${label}.`,
  },
  {
    op: "unbuff",
    title: "Unbuff",
    applies: (unit) => unit?.buff_details.length > 0,
    fields: [required({ name: "buff" })],
    request: (values, { label }) => ({ name: label, ...values }),
    done: (_, { label }, { buff }) => `Took ${buff} from ${label}.`,
  },
  {
    op: "kick",
    title: "Kick",
    applies: isPlayer,
    request: named,
    done: (_, { label }) => `Kicked ${label}.`,
  },
  {
    op: "set_character",
    title: "Set character",
    applies: isPlayer,
    hint: "Each list replaces the whole of the old one. Separate ids with commas.",
    fields: [
      required({ name: "level", type: "number" }),
      { name: "equipment", className: "wide" },
      { name: "skills", className: "wide" },
    ],
    /** The form starts out with the answer to this request, which is then `on.before`. */
    current: ({ name }) => ["character", { name }],
    request({ level, equipment, skills }, { name, before }) {
      const wanted = { level, equipment: ids(equipment), skills: ids(skills) };
      const changed = LOADOUT.filter((key) => listed(wanted[key]) !== listed(before[key]));
      if (!changed.length) throw new Error("nothing was changed");
      return { name, ...Object.fromEntries(changed.map((key) => [key, wanted[key]])) };
    },
    done(after, { name, before }) {
      const change = (key) => {
        const [old, now] = [listed(before[key]), listed(after[key])];
        return old === now ? `${key} still ${now}` : `${key} ${old} → ${now}`;
      };
      const unsaved = after.saved ? "" : " This is not saved.";
      return `${name}: ${LOADOUT.map(change).join("; ")}.${unsaved}`;
    },
  },
  {
    op: "spawn",
    title: "Spawn",
    applies: () => true,
    subject: ({ zone }) => `in ${zone}`,
    fields: [
      required({ name: "unit" }),
      ...POINT.map(required),
      { name: "name" },
      { name: "team" },
    ],
    request: ({ x, y, ...rest }, { zone }) => ({ at: point({ x, y }), zone, ...rest }),
    done: (unit) => `Spawned ${unit.zone}/${unit.name} at ${place(unit)}.`,
  },
  {
    op: "reload",
    title: "Reload",
    applies: () => true,
    subject: () => "content",
    request: () => ({}),
    done: ({ added, removed, deferred, warnings }) =>
      [`Reloaded: ${added} added, ${removed} removed, ${deferred} deferred.`, ...warnings].join(
        " ",
      ),
  },
];
