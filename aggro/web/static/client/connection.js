// A game client's connection to an aggro server: it joins, mirrors the world, and comes back by
// itself after a break. To use it elsewhere, copy this file, mirror.js and protocol.d.ts.

import { Mirror } from "./mirror.js";

/** @import * as wire from "./protocol.js" */
/** @typedef {Omit<wire.JoinCommand, "op" | "ref" | "protocol">} JoinOptions */
/** @typedef {"new" | "connecting" | "playing" | "reconnecting" | "closed"} Status */
/** @typedef {{ [E in wire.Event as E["ev"]]: E }} Events */
/** @typedef {Events & { event: wire.Event, status: { status: Status, cause: Refused | null } }} Heard */

const PROTOCOL = 1;
const LOOK_MILLISECONDS = 50;
// Kicked, replaced, over a limit or not understood: coming back would only repeat it.
const FINAL_CLOSE_CODES = [1002, 1003, 1007, 1008, 1009];
const PASSING_ERRORS = ["busy", "rate_limited", "disconnected"];

/** A command that failed. `disconnected` means that no answer came, so it may have taken effect. */
export class Refused extends Error {
  /** @param {wire.ErrorCode | "disconnected"} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "Refused";
    this.code = code;
  }
}

/**
 * Asks what a server offers: whether it takes guests, its player units and its zones.
 * @param {string} url
 * @returns {Promise<wire.LobbyEvent>}
 */
export function lobby(url, { timeoutSeconds = 10 } = {}) {
  const socket = new WebSocket(url);
  /** @type {ReturnType<typeof setTimeout>} */
  let timer;
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new Refused("disconnected", `no answer from ${url}`));
    timer = setTimeout(giveUp, timeoutSeconds * 1000);
    socket.onclose = giveUp;
    socket.onopen = () => socket.send(JSON.stringify({ op: "lobby" }));
    socket.onmessage = ({ data }) => {
      for (const event of /** @type {wire.Event[]} */ (JSON.parse(data).events)) {
        if (event.ev === "lobby") resolve(event);
        if (event.ev === "error") reject(new Refused(event.code, event.message));
      }
    };
  }).finally(() => {
    clearTimeout(timer);
    socket.close();
  });
}

export class Connection {
  world = new Mirror();
  /** @type {Status} */
  status = "new";
  /** @type {number | null} The seconds that the latest ping took. */
  latency = null;

  #url;
  #options;
  /** @type {JoinOptions} */
  #join = {};
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, Set<(detail: any) => void>>} */
  #listeners = new Map();
  /** @type {Map<number, { resolve: () => void, reject: (error: Refused) => void }>} */
  #unanswered = new Map();
  #lastRef = 0;
  #failures = 0;
  #joinUnanswered = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} The next retry, ping or giving up. */
  #timer;

  /** @param {string} url Such as ws://127.0.0.1:8765/play */
  constructor(
    url,
    { retrySeconds = 0.25, maxRetrySeconds = 10, pingSeconds = 2, timeoutSeconds = 10 } = {},
  ) {
    this.#url = url;
    this.#options = { retrySeconds, maxRetrySeconds, pingSeconds, timeoutSeconds };
  }

  /**
   * Enters the world. It waits for a server that is busy or not there yet, until `close`.
   * @param {JoinOptions} options
   * @returns {Promise<import("./mirror.js").Unit>} Your unit, until the next `welcome`.
   */
  async join(options) {
    if (this.status !== "new" && this.status !== "closed") {
      throw new Refused("already_joined", "close this connection before joining again");
    }
    this.#join = { ...options };
    this.#failures = 0;
    this.#joinUnanswered = false;
    this.#open();
    this.#setStatus("connecting");
    const { cause } = await this.next("status");
    if (cause || !this.world.me) throw cause;
    return this.world.me;
  }

  /**
   * Resolves once the server has accepted the command, and rejects with Refused if it has not.
   * Nothing is queued during a break, since an old order is worse than none.
   * @param {Exclude<wire.Command, wire.JoinCommand>} command
   * @returns {Promise<void>}
   */
  async send(command) {
    if (this.status !== "playing") throw new Refused("disconnected", "not connected");
    await this.#ask(command);
  }

  /**
   * Listens to one `ev`, to every `event`, or to `status`. The world has already changed.
   * @template {keyof Heard} K
   * @param {K} name
   * @param {(detail: Heard[K]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * The next thing of this name that passes the test. It rejects if the connection closes first.
   * @template {keyof Heard} K
   * @param {K} name
   * @param {(detail: Heard[K]) => unknown} [test]
   * @returns {Promise<Heard[K]>}
   */
  next(name, test = () => true) {
    /** @type {Array<() => void>} */
    const stops = [];
    return new Promise((resolve, reject) => {
      if (this.status === "closed") reject(new Refused("disconnected", "not connected"));
      stops.push(
        this.on(name, (detail) => test(detail) && resolve(detail)),
        this.on("status", ({ status, cause }) => status === "closed" && reject(cause)),
      );
    }).finally(() => stops.forEach((stop) => stop()));
  }

  /**
   * The first true value of `look`, which is tried about once a tick. It goes on
   * through a break, and rejects if the connection closes.
   * @template T
   * @param {() => T} look
   * @returns {Promise<NonNullable<T>>}
   */
  async waitFor(look) {
    for (;;) {
      const found = look();
      if (found) return found;
      if (this.status === "closed") throw new Refused("disconnected", "not connected");
      await new Promise((wake) => setTimeout(wake, LOOK_MILLISECONDS));
    }
  }

  close() {
    if (this.status !== "closed") this.#end(new Refused("disconnected", "closed"), true);
  }

  #open() {
    const socket = (this.#socket = new WebSocket(this.#url));
    this.#expectAnswer();
    socket.onopen = () => {
      this.#ask({ ...this.#join, op: "join", protocol: PROTOCOL }).catch((refused) => {
        this.#joinUnanswered ||= refused.code === "disconnected";
        // A join whose welcome was lost may hold the name, until its unit has lingered out.
        const byOwnGhost = refused.code === "name_taken" && this.#joinUnanswered;
        const passing = byOwnGhost || PASSING_ERRORS.includes(refused.code);
        if (socket === this.#socket) this.#end(refused, !passing);
      });
    };
    socket.onmessage = ({ data }) => {
      this.world.applyFrame(JSON.parse(data), (event) => this.#hear(event));
    };
    socket.onclose = ({ code, reason }) => {
      const cause = new Refused("disconnected", reason || "the connection was lost");
      this.#end(cause, FINAL_CLOSE_CODES.includes(code));
    };
  }

  /** @param {wire.Command} command @returns {Promise<void>} */
  #ask(command) {
    const ref = ++this.#lastRef;
    return new Promise((resolve, reject) => {
      this.#socket?.send(JSON.stringify({ ...command, ref }));
      this.#unanswered.set(ref, { resolve, reject });
    });
  }

  /** @param {wire.Event} event */
  #hear(event) {
    if (!this.#socket) return;
    if (event.ev === "welcome") {
      this.#join.resume = event.resume;
      this.#failures = 0;
      this.#joinUnanswered = false;
      this.#pingLater();
      this.#setStatus("playing");
    } else if ((event.ev === "ok" || event.ev === "error") && event.ref !== undefined) {
      const asker = this.#unanswered.get(event.ref);
      this.#unanswered.delete(event.ref);
      if (event.ev === "ok") asker?.resolve();
      else asker?.reject(new Refused(event.code, event.message));
    }
    this.#emit(event.ev, event);
    this.#emit("event", event);
  }

  /** A dead link can look open for minutes, and a quiet world sends nothing: only asking tells. */
  #pingLater() {
    this.#after(this.#options.pingSeconds, async () => {
      const [socket, sent] = [this.#socket, performance.now()];
      this.#expectAnswer();
      // Even a refusal shows that the server is there.
      await this.#ask({ op: "ping" }).catch(() => {});
      if (socket !== this.#socket) return;
      this.latency = (performance.now() - sent) / 1000;
      this.#pingLater();
    });
  }

  #expectAnswer() {
    this.#after(this.#options.timeoutSeconds, () => {
      this.#end(new Refused("disconnected", "the server does not answer"), false);
    });
  }

  /** Gives up the present socket, and unless that is `final`, tries another later.
   * @param {Refused} cause @param {boolean} final */
  #end(cause, final) {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const { reject } of this.#unanswered.values()) reject(cause);
    this.#unanswered.clear();
    if (final) return this.#setStatus("closed", cause);
    const { retrySeconds, maxRetrySeconds } = this.#options;
    const longest = Math.min(maxRetrySeconds, retrySeconds * 2 ** this.#failures++);
    // At random, so that a restarted server is not met by all of its clients at once.
    this.#after(longest * (0.5 + Math.random() / 2), () => this.#open());
    if (this.status === "playing") this.#setStatus("reconnecting", cause);
  }

  /** @param {number} seconds @param {() => void} action */
  #after(seconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, seconds * 1000);
  }

  /** @param {Status} status @param {Refused | null} cause */
  #setStatus(status, cause = null) {
    if (status === this.status) return;
    this.status = status;
    this.#emit("status", { status, cause });
  }

  /** @param {string} name @param {unknown} detail */
  #emit(name, detail) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) {
      try {
        listener(detail);
      } catch (error) {
        // Reported apart, so that a listener's bug cannot cost the mirror the rest of the frame.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
