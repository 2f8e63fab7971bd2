/** Events, and the two ways in which the page keeps up with changing input. */

/** Makes an event that listeners can follow. @type {<A extends unknown[] = []>() => Signal<A>} */
export function signal() {
  const listeners = new Set();
  return {
    listen: (listener) => void listeners.add(listener),
    fire: (...values) => listeners.forEach((listener) => listener(...values)),
    next: () =>
      new Promise((resolve) => {
        const once = () => resolve(listeners.delete(once));
        listeners.add(once);
      }),
  };
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Returns a function that runs `act`, unless `inputs` gives the same values as at the last call.
 * @param {() => unknown[]} inputs @param {() => void} act
 */
export function ifChanged(inputs, act) {
  /** @type {unknown[] | undefined} */
  let previous;
  return () => {
    const current = inputs();
    if (previous?.every((value, index) => value === current[index])) return;
    previous = current;
    act();
  };
}

/**
 * Keeps at most one run of a job in flight, and runs it again if its input changed meanwhile.
 * - "idle": the last result is up to date.
 * - "running": the run in flight has the latest input.
 * - "outdated": the input has changed. The result may be shown until the next run replaces it.
 * - "cancelled": the input has gone. The result must be dropped, and another run follows.
 */
export class SingleFlight {
  /** @type {"idle" | "running" | "outdated" | "cancelled"} */
  state = "idle";
  #finished = Promise.resolve();
  #current = new AbortController();

  /** @param {(overtaken: AbortSignal) => Promise<unknown>} job @param {() => void} [onIdle] */
  constructor(job, onIdle) {
    this.job = job;
    this.onIdle = onIdle;
  }

  get busy() {
    return this.state !== "idle";
  }

  /** Asks for a run on the latest input. Resolves when the state is "idle" again. */
  request() {
    if (this.state === "idle") this.#finished = this.#run();
    else if (this.state === "running") this.state = "outdated";
    return this.#finished;
  }

  /** Asks for a run as `request` does, and marks the one in flight as unwanted. */
  restart() {
    if (this.busy) this.state = "cancelled";
    return this.request();
  }

  /** Starts the next run without waiting for an outdated one, whose result must be dropped. */
  overtake() {
    if (this.state === "outdated") this.#current.abort();
  }

  async #run() {
    try {
      do {
        this.state = "running";
        this.#current = new AbortController();
        const { signal } = this.#current;
        await Promise.race([this.job(signal), new Promise((done) => (signal.onabort = done))]);
      } while (this.state !== "running");
    } finally {
      this.state = "idle";
      this.onIdle?.();
    }
  }
}
