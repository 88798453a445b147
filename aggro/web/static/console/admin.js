// The admin protocol over a WebSocket. It logs in, and does so again after a break.

const RETRY_MILLISECONDS = 1500;

export class AdminError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export class Admin {
  connected = false;
  #socket;
  #lastRef = 0;
  #unanswered = new Map();
  #waitingSince = 0;

  /** The listeners are `ready()`, `lost()`, `refused(message)` and `trace(event)`. */
  constructor(url, listeners) {
    this.url = url;
    this.listeners = listeners;
  }

  /** For how long a request has waited with no answer to any. */
  get silentSeconds() {
    return this.#unanswered.size ? (performance.now() - this.#waitingSince) / 1000 : 0;
  }

  logIn(token) {
    this.token = token;
    this.#open();
  }

  async ask(op, fields = {}) {
    if (!this.connected) throw new AdminError("disconnected", "not connected");
    return this.#send(op, fields);
  }

  #send(op, fields) {
    const ref = ++this.#lastRef;
    if (!this.#unanswered.size) this.#waitingSince = performance.now();
    this.#socket.send(JSON.stringify({ op, ref, ...fields }));
    return new Promise((resolve, reject) => this.#unanswered.set(ref, { resolve, reject }));
  }

  #open() {
    const socket = (this.#socket = new WebSocket(this.url));
    socket.onopen = async () => {
      try {
        await this.#send("login", { token: this.token });
      } catch (error) {
        if (error.code === "disconnected") return;
        socket.onclose = null;
        socket.close();
        return this.listeners.refused(error.message);
      }
      this.connected = true;
      this.listeners.ready();
    };
    socket.onmessage = ({ data }) => {
      for (const line of data.split("\n")) if (line) this.#hear(JSON.parse(line));
    };
    socket.onclose = () => {
      this.connected = false;
      for (const { reject } of this.#unanswered.values())
        reject(new AdminError("disconnected", "the connection was lost"));
      this.#unanswered.clear();
      this.listeners.lost();
      setTimeout(() => this.#open(), RETRY_MILLISECONDS);
    };
  }

  #hear(message) {
    if ("ev" in message) return this.listeners.trace(message);
    // Answers come in order, so one to a request that could not even be read is the oldest's.
    const ref = message.ref ?? this.#unanswered.keys().next().value;
    const asker = this.#unanswered.get(ref);
    this.#unanswered.delete(ref);
    this.#waitingSince = performance.now();
    if (message.ok) asker?.resolve(message.result);
    else asker?.reject(new AdminError(message.code, message.message));
  }
}
