// Reads a server's frames, plain or compact, as a tick and ordinary events.

/** @import * as wire from "./protocol.js" */

/** A compact event is an array. The latest `welcome` has said how each kind is laid out. */
export class FrameReader {
  /** @type {string[][]} By code: the event's `ev`, and then its fields. */
  #layouts = [];

  /**
   * @param {any} frame As parsed from JSON.
   * @returns {{ tick: number, events: wire.Event[] }}
   */
  read(frame) {
    const [tick, ...packed] = Array.isArray(frame) ? frame : [frame.tick, ...frame.events];
    const events = packed.map((event) => {
      if (Array.isArray(event)) return this.#expand(event);
      if (event.ev === "welcome") this.#layouts = event.layouts ?? [];
      return event;
    });
    return { tick, events };
  }

  /** @param {any[]} values */
  #expand(values) {
    const [ev, ...fields] = this.#layouts[values[0]];
    /** @type {Record<string, unknown>} */
    const event = { ev };
    let [index, x, y] = [1, 0, 0];
    for (const field of fields) {
      const [name, packing] = field.split(":");
      if (!packing) {
        event[name] = values[index++];
        continue;
      }
      if (packing === "point") x = y = 0;
      x += values[index++];
      y += values[index++];
      event[name] = [x / 100, y / 100];
    }
    return { ...event, ...values[index] };
  }
}
