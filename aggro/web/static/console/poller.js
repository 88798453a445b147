// Looking costs the server time that belongs to the game. After a slow answer, wait this many
// times as long as it took.
const REST_FACTOR = 5;

/** Runs a job again and again, never twice at once, and not while the tab is hidden. */
export class Poller {
  #timer;
  #running = false;
  #again = false;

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
    const rest = Math.max(1000 * this.seconds, REST_FACTOR * (performance.now() - started));
    this.#timer = setTimeout(() => this.now(), this.#again ? 0 : rest);
  }
}
