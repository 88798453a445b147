// The Steer tab: a form for each order, and the outcome of the latest.

import { byId, el, setText } from "../shared/dom.js";
import { ORDERS } from "./orders.js";

function valuesOf(form) {
  const given = [...form.querySelectorAll("input")].filter((input) => input.value.trim());
  return Object.fromEntries(
    given.map((input) => [
      input.name,
      input.type === "number" ? input.valueAsNumber : input.value.trim(),
    ]),
  );
}

/** The server names a field as the protocol does, as in "teleport: 'to.1': should be…". */
function inFormWords({ code, message }) {
  if (code === "disconnected") return "no answer came, so look whether it took effect";
  const [, field, index, cause] = /^\w+: '(\w+)(?:\.(\d+))?': (.*)$/s.exec(message) ?? [];
  if (!field) return message;
  return `${["to", "at"].includes(field) ? ("xy"[index] ?? "x and y") : field} ${cause}`;
}

export class Steering {
  #forms = ORDERS.map((order) => this.#form(order));

  /** `refresh` is called after an order has been carried out. */
  constructor(ask, choice, refresh) {
    this.ask = ask;
    this.choice = choice;
    this.refresh = refresh;
    byId("orders").append(...this.#forms.map(({ form }) => form));
  }

  /** Shows the orders that apply to this unit, or to none. */
  offerFor(unit) {
    for (const each of this.#forms) {
      const { order, form, button } = each;
      const appears = form.hidden && order.applies(unit);
      form.hidden = !order.applies(unit);
      setText(button, `${order.title} ${order.subject?.(this.choice) ?? this.choice.name}`);
      if (appears && order.current) this.#fillIn(each);
    }
  }

  usePoint([x, y]) {
    for (const { form } of this.#forms) {
      if (form.elements.x) [form.elements.x.value, form.elements.y.value] = [x, y];
    }
  }

  /** Sends `op` with the fields that `request()` makes, and shows the outcome. */
  async carryOut(attempt, op, request, done) {
    try {
      this.#report(done(await this.ask(op, request())), false);
      this.refresh();
      return true;
    } catch (error) {
      this.#report(`${attempt} failed: ${inFormWords(error)}`, true);
      return false;
    }
  }

  #report(text, failed) {
    setText(byId("outcome"), text);
    byId("outcome").classList.toggle("problem", failed);
  }

  #form(order) {
    const inputs = (order.fields ?? []).map((field) =>
      el("label", {}, field.name, el("input", { step: "any", autocomplete: "off", ...field })),
    );
    // The second click of a double click is not a second order.
    const button = el("button.clip", { onclick: (event) => event.detail < 2 });
    const hint = order.hint && el("p.muted", {}, order.hint);
    const form = el("form", { hidden: true }, el("h3", {}, order.title), hint, inputs, button);
    const entry = { order, form, button, before: null };
    form.dataset.op = order.op;
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#submit(entry);
    };
    return entry;
  }

  async #submit(entry) {
    const { order, form, button, before } = entry;
    const { zone, name, label } = this.choice;
    const [on, values] = [{ zone, name, label, before }, valuesOf(form)];
    button.disabled = true;
    const worked = await this.carryOut(
      `${order.title} ${order.subject?.(on) ?? label}`,
      order.op,
      () => order.request(values, on),
      (result) => order.done(result, on, values),
    );
    button.disabled = false;
    if (worked && order.current) this.#fillIn(entry);
  }

  /** Until the present values are in, the form cannot be sent: it would send another unit's. */
  async #fillIn(entry) {
    const { order, form, button } = entry;
    const { label } = this.choice;
    button.disabled = true;
    form.reset();
    const current = await this.ask(...order.current(this.choice)).catch(() => null);
    if (label !== this.choice.label) return;
    // Hidden, it is filled in again when it next applies.
    if (!current) return void (form.hidden = true);
    entry.before = current;
    for (const input of form.querySelectorAll("input")) {
      input.value = [current[input.name]].flat().join(", ");
    }
    button.disabled = false;
  }
}
