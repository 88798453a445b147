// Looking costs the server time that belongs to the game. After slow answers, wait this many
// times as long as they took.
const REST_FACTOR = 5;
// But not so long that the end of an outage goes unseen.
const MAX_REST_MILLISECONDS = 5000;

/** Runs a job again and again, never twice at once, and not while the tab is hidden. */
export class Poller {
  #timer;
  #running = false;
  #again = false;
  #took = [0, 0, 0];

  constructor(seconds, job, onError) {
    this.seconds = seconds;
    this.job = job;
    this.onError = onError;
  }

  async now() {
    clearTimeout(this.#timer);
    this.#again = this.#running;
    if (this.#running) return;
    this.#running = true;
    const started = performance.now();
    try {
      if (!document.hidden) await this.job();
    } catch (error) {
      this.onError(error);
    }
    this.#running = false;
    // A slow answer or two may only mean that this page was busy.
    this.#took = [...this.#took.slice(1), performance.now() - started];
    const rest = Math.max(
      1000 * this.seconds,
      Math.min(MAX_REST_MILLISECONDS, REST_FACTOR * Math.min(...this.#took)),
    );
    this.#timer = setTimeout(() => this.now(), this.#again ? 0 : rest);
  }
}
