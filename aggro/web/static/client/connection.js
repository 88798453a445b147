// A game client's connection to an aggro server: it joins, mirrors the world, and comes back by
// itself after a break.

import { readCatalog } from "./catalog.js";
import { Mirror } from "./mirror.js";

/** @import * as wire from "./protocol.js" */
/** @import { Catalog } from "./catalog.js" */
/** @typedef {Omit<wire.JoinCommand, "op" | "ref" | "protocol">} JoinOptions */
/** @typedef {"new" | "connecting" | "playing" | "reconnecting" | "closed"} Status */
/** @typedef {{ [E in wire.Event as E["ev"]]: E }} Events */
/** @typedef {{ status: Status, cause: Refused | null }} StatusChange */
/** @typedef {{ cause: Refused, seconds: number }} Retry Why an attempt failed, and the pause. */
/** @typedef {Events & { event: wire.Event, status: StatusChange, retry: Retry }} Heard */
/** @typedef {new (url: string) => WebSocket} SocketClass */
/** @typedef {{ timeoutSeconds?: number, WebSocket?: SocketClass }} AskOptions */

const PROTOCOL = 1;
const LOOK_MILLISECONDS = 50;
// Kicked, replaced, over a limit or not understood: coming back would only repeat it.
const FINAL_CLOSE_CODES = [1002, 1003, 1007, 1008, 1009];
const PASSING_ERRORS = ["busy", "rate_limited", "disconnected"];
// Faster answers in fewer bytes. A server that is too old for them is asked again without.
const JOIN_DEFAULTS = { immediate: true, compact: true };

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
 * @param {AskOptions} [options]
 * @returns {Promise<wire.LobbyEvent>}
 */
export async function lobby(url, options) {
  return /** @type {wire.LobbyEvent} */ (await askOnce(url, { op: "lobby" }, options));
}

/**
 * The catalog before any join, which only a server that takes guests gives.
 * @param {string} url
 * @param {AskOptions} [options]
 */
export function catalog(url, options) {
  return readCatalog(
    async (page) =>
      /** @type {wire.CatalogEvent} */ (await askOnce(url, { op: "catalog", page }, options)),
  );
}

/**
 * The first event that answers a command, on a socket of its own.
 * @param {string} url @param {wire.Command} command @param {AskOptions} [options]
 * @returns {Promise<wire.Event>}
 */
function askOnce(url, command, { timeoutSeconds = 10, WebSocket } = {}) {
  const socket = dial(url, WebSocket);
  /** @type {ReturnType<typeof setTimeout>} */
  let timer;
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new Refused("disconnected", `no answer from ${url}`));
    timer = setTimeout(giveUp, timeoutSeconds * 1000);
    socket.onclose = giveUp;
    socket.onopen = () => socket.send(JSON.stringify(command));
    socket.onmessage = ({ data }) => {
      const [event] = JSON.parse(data).events;
      if (event.ev === "error") reject(new Refused(event.code, event.message));
      else resolve(event);
    };
  }).finally(() => {
    clearTimeout(timer);
    socket.close();
  });
}

/** @param {string} url @param {SocketClass | undefined} Socket */
function dial(url, Socket = globalThis.WebSocket) {
  if (!Socket) throw new TypeError("there is no WebSocket: use Node 22, or the WebSocket option");
  const socket = new Socket(url);
  // A close follows every error, and the `ws` package throws one that nobody listens for.
  socket.onerror = () => {};
  return socket;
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
  /** @type {Map<number, { resolve: () => void, reject: (error: Refused) => void, own: boolean }>} */
  #unanswered = new Map();
  #lastRef = 0;
  #failures = 0;
  #joinUnanswered = false;
  #joinAnswered = Promise.resolve();
  /** @type {Promise<Catalog> | null} */
  #catalog = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} The next retry, ping or giving up. */
  #timer;

  /**
   * @param {string} url Such as ws://127.0.0.1:8765/play
   * @param {{ retrySeconds?: number, maxRetrySeconds?: number, pingSeconds?: number,
   *   timeoutSeconds?: number, predict?: boolean, WebSocket?: SocketClass }} [options]
   */
  constructor(url, options = {}) {
    const { retrySeconds = 0.25, maxRetrySeconds = 10, pingSeconds = 2 } = options;
    const { timeoutSeconds = 10, predict = true, WebSocket } = options;
    this.#url = url;
    this.#options = {
      retrySeconds,
      maxRetrySeconds,
      pingSeconds,
      timeoutSeconds,
      predict,
      WebSocket,
    };
  }

  /** The key with which a later `join` takes over the same unit. Keep it secret. */
  get resume() {
    return this.#join.resume ?? null;
  }

  /**
   * Enters the world. It waits for a server that is busy or not there yet, until `close`.
   * @param {JoinOptions} options
   * @returns {Promise<import("./unit.js").Unit>} Your unit, until the next `welcome`.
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
    // With `max_frame_bytes`, the units in view come in frames after the welcome's.
    await this.#joinAnswered;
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
    const answer = this.#ask(command);
    if (this.#options.predict) this.world.predict(command, this.#lastRef);
    await answer;
  }

  /**
   * The labels and descriptions of the world's content, by section and then by id. It is kept
   * until the next `reload` or `welcome`.
   * @returns {Promise<Catalog>}
   */
  catalog() {
    return (this.#catalog ??= readCatalog((page) => this.#catalogPage(page)).catch((refused) => {
      this.#catalog = null;
      throw refused;
    }));
  }

  /**
   * Listens to one `ev`, to every `event`, to `status` or to `retry`. The world has already changed.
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
    const socket = (this.#socket = dial(this.#url, this.#options.WebSocket));
    this.#expectAnswer();
    socket.onopen = () => {
      this.#joinAnswered = this.#sendJoin().catch((refused) => {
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

  async #sendJoin() {
    /** @type {wire.JoinCommand} */
    const join = { ...this.#join, op: "join", protocol: PROTOCOL };
    const wanted = Object.entries({ ...JOIN_DEFAULTS, ...join }).filter(([, on]) => on !== false);
    try {
      await this.#ask(/** @type {any} */ (Object.fromEntries(wanted)), true);
    } catch (error) {
      const { code, message } = /** @type {Refused} */ (error);
      if (code !== "bad_value" || !/immediate|compact/.test(message)) throw error;
      await this.#ask({ ...join, immediate: undefined, compact: undefined }, true);
    }
  }

  /** @param {number} page */
  async #catalogPage(page) {
    /** @type {wire.CatalogEvent[]} */
    const heard = [];
    const stop = this.on("catalog", (event) => event.page === page && heard.push(event));
    await this.send({ op: "catalog", page }).finally(stop);
    return heard[0];
  }

  /**
   * @param {wire.Command} command
   * @param {boolean} own Whether the connection asks for itself. Listeners do not hear the answer.
   * @returns {Promise<void>}
   */
  #ask(command, own = false) {
    const ref = ++this.#lastRef;
    return new Promise((resolve, reject) => {
      this.#socket?.send(JSON.stringify({ ...command, ref }));
      this.#unanswered.set(ref, { resolve, reject, own });
    });
  }

  /** @param {wire.Event} event */
  #hear(event) {
    if (!this.#socket) return;
    if (event.ev === "welcome" || event.ev === "reload") this.#catalog = null;
    if ("terrain" in event && event.terrain) this.#ask({ op: "terrain" }, true).catch(() => {});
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
      if (asker?.own) return;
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
      await this.#ask({ op: "ping" }, true).catch(() => {});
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
    const seconds = longest * (0.5 + Math.random() / 2);
    this.#after(seconds, () => this.#open());
    if (this.status === "playing") this.#setStatus("reconnecting", cause);
    this.#emit("retry", { cause, seconds });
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
