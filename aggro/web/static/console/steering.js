// A form for each request that changes the world.

import { byId, el, setText } from "../shared/dom.js";

const POINT = [
  { name: "x", type: "number" },
  { name: "y", type: "number" },
];
const required = (field) => ({ ...field, required: true });
const point = ({ x, y }) => (x === undefined && y === undefined ? undefined : [x, y]);
const isMonster = (unit) => unit && unit.kind !== "player";
const isPlayer = (unit) => unit?.kind === "player";

// `request` makes the fields from the form's values and the choice of zone and unit.
/** @type {any[]} */
const ORDERS = [
  {
    op: "set_hate",
    title: "Set hate",
    applies: isMonster,
    fields: [required({ name: "target" }), required({ name: "value", type: "number" })],
    request: (values, { label }) => ({ name: label, ...values }),
  },
  {
    op: "teleport",
    title: "Teleport",
    applies: Boolean,
    hint: "Click the map to fill in x and y.",
    fields: [...POINT, { name: "zone" }, { name: "instance" }, { name: "entry" }],
    request: ({ x, y, ...rest }, { label }) => ({ name: label, to: point({ x, y }), ...rest }),
  },
  {
    op: "reset",
    title: "Reset",
    applies: isMonster,
    hint: "Empties its table and sends it home.",
    request: (_, { label }) => ({ name: label }),
  },
  { op: "kill", title: "Kill", applies: Boolean, request: (_, { label }) => ({ name: label }) },
  { op: "kick", title: "Kick", applies: isPlayer, request: (_, { label }) => ({ name: label }) },
  {
    op: "set_character",
    title: "Set character",
    applies: isPlayer,
    hint: "Separate ids with commas.",
    fields: [{ name: "level", type: "number" }, { name: "equipment" }, { name: "skills" }],
    request({ level, equipment, skills }, { name }) {
      const ids = (text) =>
        text
          ?.split(",")
          .map((id) => id.trim())
          .filter(Boolean);
      return { name, level, equipment: ids(equipment), skills: ids(skills) };
    },
  },
  {
    op: "spawn",
    title: "Spawn",
    applies: () => true,
    fields: [
      required({ name: "unit" }),
      ...POINT.map(required),
      { name: "name" },
      { name: "team" },
    ],
    request: ({ x, y, ...rest }, { zone }) => ({ at: point({ x, y }), zone, ...rest }),
  },
  {
    op: "reload",
    title: "Reload content",
    applies: () => true,
    request: () => ({}),
    report: ({ added, removed, deferred, warnings }) =>
      [`${added} added, ${removed} removed, ${deferred} deferred`, ...warnings].join("; "),
  },
];

function valuesOf(form) {
  const given = [...form.querySelectorAll("input")].filter((input) => input.value.trim());
  return Object.fromEntries(
    given.map((input) => [
      input.name,
      input.type === "number" ? input.valueAsNumber : input.value.trim(),
    ]),
  );
}

export function steering(ask, choice, refresh) {
  const report = (text, failed) => {
    setText(byId("outcome"), text);
    byId("outcome").classList.toggle("problem", failed);
  };
  const forms = ORDERS.map((order) => {
    const inputs = (order.fields ?? []).map((field) =>
      el("label", {}, field.name, el("input", { step: "any", autocomplete: "off", ...field })),
    );
    const form = el(
      "form",
      { title: order.hint ?? "" },
      el("h3", {}, order.title),
      inputs,
      el("button", {}, order.title),
    );
    form.dataset.op = order.op;
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        const result = await ask(order.op, order.request(valuesOf(form), choice));
        report(`${order.title}: ${order.report?.(result) ?? "done"}`, false);
        refresh();
      } catch (error) {
        report(`${order.title}: ${error.message}`, true);
      }
    };
    return form;
  });
  byId("orders").append(...forms);

  return {
    offerFor: (unit) =>
      forms.forEach((form, index) => (form.hidden = !ORDERS[index].applies(unit))),
    usePoint([x, y]) {
      for (const { elements } of forms)
        if (elements.x) [elements.x.value, elements.y.value] = [x, y];
    },
  };
}
