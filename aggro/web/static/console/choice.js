// What the operator has chosen: a zone, a unit in it, and the units whose mail is shown.
// Units are known by zone and name. Ids repeat between workers, and change with a restart.

import { recall, remember } from "../shared/dom.js";

export class Choice {
  zone = null;
  name = null;
  /** The ticked units, whose mail with the selected one is shown. */
  pins = new Set();

  /** It starts as this tab left it. `changed` is told whether the zone and the unit are new. */
  constructor(changed) {
    const { zone = null, name = null, pins = [] } = recall("choice") ?? {};
    Object.assign(this, { zone, name, pins: new Set(pins) });
    this.changed = changed;
  }

  get label() {
    return `${this.zone}/${this.name}`;
  }

  /** The selected unit and the ticked ones. */
  get names() {
    return [...new Set([this.name, ...this.pins])].filter((name) => name !== null);
  }

  select(name, zone = this.zone) {
    const news = { zone: zone !== this.zone, unit: zone !== this.zone || name !== this.name };
    if (news.zone) this.pins.clear();
    // Going from one end of a conversation to the other keeps both in it.
    else if (this.pins.has(name) && this.name !== null) this.pins.add(this.name);
    Object.assign(this, { zone, name });
    this.#keep(news);
  }

  togglePin(name) {
    if (!this.pins.delete(name)) this.pins.add(name);
    this.#keep({ zone: false, unit: false });
  }

  #keep(news) {
    remember("choice", { zone: this.zone, name: this.name, pins: [...this.pins] });
    this.changed(news);
  }
}
