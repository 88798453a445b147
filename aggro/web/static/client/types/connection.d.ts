/**
 * Asks what a server offers: whether it takes guests, its player units and its zones.
 * @param {string} url
 * @param {AskOptions} [options]
 * @returns {Promise<wire.LobbyEvent>}
 */
export function lobby(url: string, options?: AskOptions): Promise<wire.LobbyEvent>;
/**
 * The catalog before any join, which only a server that takes guests gives.
 * @param {string} url
 * @param {AskOptions} [options]
 */
export function catalog(url: string, options?: AskOptions): Promise<Catalog>;
/** A command that failed. `disconnected` means that no answer came, so it may have taken effect. */
export class Refused extends Error {
    /** @param {wire.ErrorCode | "disconnected"} code @param {string} message */
    constructor(code: wire.ErrorCode | "disconnected", message: string);
    code: "disconnected" | wire.ErrorCode;
}
export class Connection {
    /**
     * @param {string} url Such as ws://127.0.0.1:8765/play
     * @param {{ retrySeconds?: number, maxRetrySeconds?: number, pingSeconds?: number,
     *   timeoutSeconds?: number, predict?: boolean, WebSocket?: SocketClass }} [options]
     */
    constructor(url: string, options?: {
        retrySeconds?: number;
        maxRetrySeconds?: number;
        pingSeconds?: number;
        timeoutSeconds?: number;
        predict?: boolean;
        WebSocket?: SocketClass;
    });
    world: Mirror;
    /** @type {Status} */
    status: Status;
    /** @type {number | null} The seconds that the latest ping took. */
    latency: number | null;
    /** The key with which a later `join` takes over the same unit. Keep it secret. */
    get resume(): string | null;
    /**
     * Enters the world. It waits for a server that is busy or not there yet, until `close`.
     * @param {JoinOptions} options
     * @returns {Promise<import("./unit.js").Unit>} Your unit, until the next `welcome`.
     */
    join(options: JoinOptions): Promise<import("./unit.js").Unit>;
    /**
     * Resolves once the server has accepted the command, and rejects with Refused if it has not.
     * Nothing is queued during a break, since an old order is worse than none.
     * @param {Exclude<wire.Command, wire.JoinCommand>} command
     * @returns {Promise<void>}
     */
    send(command: Exclude<wire.Command, wire.JoinCommand>): Promise<void>;
    /**
     * The labels and descriptions of the world's content, by section and then by id. It is kept
     * until the next `reload` or `welcome`.
     * @returns {Promise<Catalog>}
     */
    catalog(): Promise<Catalog>;
    /**
     * Listens to one `ev`, to every `event`, to `status` or to `retry`. The world has already changed.
     * @template {keyof Heard} K
     * @param {K} name
     * @param {(detail: Heard[K]) => void} listener
     * @returns {() => void} Stops listening.
     */
    on<K extends keyof Heard>(name: K, listener: (detail: Heard[K]) => void): () => void;
    /**
     * The next thing of this name that passes the test. It rejects if the connection closes first.
     * @template {keyof Heard} K
     * @param {K} name
     * @param {(detail: Heard[K]) => unknown} [test]
     * @returns {Promise<Heard[K]>}
     */
    next<K extends keyof Heard>(name: K, test?: (detail: Heard[K]) => unknown): Promise<Heard[K]>;
    /**
     * The first true value of `look`, which is tried about once a tick. It goes on
     * through a break, and rejects if the connection closes.
     * @template T
     * @param {() => T} look
     * @returns {Promise<NonNullable<T>>}
     */
    waitFor<T>(look: () => T): Promise<NonNullable<T>>;
    close(): void;
    #private;
}
export type JoinOptions = Omit<wire.JoinCommand, "op" | "ref" | "protocol">;
export type Status = "new" | "connecting" | "playing" | "reconnecting" | "closed";
export type Events = { [E in wire.Event as E["ev"]]: E; };
export type StatusChange = {
    status: Status;
    cause: Refused | null;
};
/**
 * Why an attempt failed, and the pause.
 */
export type Retry = {
    cause: Refused;
    seconds: number;
};
export type Heard = Events & {
    event: wire.Event;
    status: StatusChange;
    retry: Retry;
};
export type SocketClass = new (url: string) => WebSocket;
export type AskOptions = {
    timeoutSeconds?: number;
    WebSocket?: SocketClass;
};
import type * as wire from "../protocol.js";
import type { Catalog } from "./catalog.js";
import { Mirror } from "./mirror.js";
