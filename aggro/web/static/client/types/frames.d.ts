/** @import * as wire from "../protocol.js" */
/** A compact event is an array. The latest `welcome` has said how each kind is laid out. */
export class FrameReader {
    /**
     * @param {any} frame As parsed from JSON.
     * @returns {{ tick: number, events: wire.Event[] }}
     */
    read(frame: any): {
        tick: number;
        events: wire.Event[];
    };
    #private;
}
import type * as wire from "../protocol.js";
