/** Makes the verdicts follow the camera. A frame is taken only once the last has been answered. */

import { CacheMiss } from "../client.js";
import { errorText } from "../page/notices.js";
import { classifier, refreshTask, results, showLive } from "../results.js";
import { METRICS } from "../setup.js";
import { headline } from "../views/explanation.js";

/** A name is shown until it has lost for this long. */
const HOLD_MILLISECONDS = 500;
const LATE_MILLISECONDS = 3000;

/** @param {Answer | null} answer */
const namesOf = (answer) => METRICS.map((metric) => headline(answer, metric)).join(" ");

export class Follower {
  isWaiting = false;
  /** The milliseconds that each answered frame took. Whoever reads them empties it. @type {number[]} */
  laps = [];
  /** A task that the server no longer has. @type {Task | null | undefined} */
  #lost;
  /** The frame and the classifier of the latest request. @type {unknown[]} */
  #asked = [];
  /** @type {number | undefined} */
  #losing;

  /** @param {AbortSignal} lifetime */
  constructor(lifetime) {
    this.lifetime = lifetime;
    lifetime.addEventListener("abort", () => {
      clearTimeout(this.#losing);
      showLive({ answer: null, held: null, late: false });
    });
  }

  /**
   * Asks for the verdicts on a frame, unless it already has them. Resolves to whether it asked.
   * @param {() => Picture | undefined} capture
   */
  async judge(capture) {
    const { task, map, room } = results;
    const classify = classifier();
    const isInVain = task === this.#lost || (room?.hint && !results.answer);
    const picture = classify && !isInVain && capture();
    // "Try again" clears a problem, and so asks again.
    const question = [picture, task, map, room?.revision, room?.hint, results.problem];
    if (!classify || !picture || question.every((part, n) => part === this.#asked[n])) return false;
    this.#asked = question;
    this.isWaiting = true;
    const sent = performance.now();
    const late = setTimeout(() => this.#show({ late: true }), LATE_MILLISECONDS);
    try {
      const answer = await classify(picture, "frame");
      this.laps.push(performance.now() - sent);
      // The next frame leaves first, so that the server works on it while this one is drawn.
      setTimeout(() => classifier() && this.#showAnswer(answer));
    } catch (error) {
      const isMiss = error instanceof CacheMiss;
      this.#show(
        isMiss ? { late: false } : { answer: null, problem: errorText(error), late: false },
      );
      if (isMiss) {
        this.#lost = task;
        refreshTask();
      }
    } finally {
      this.isWaiting = false;
      clearTimeout(late);
    }
    return true;
  }

  /** @param {Answer | null} answer */
  #showAnswer(answer) {
    const held = answer && results.answer && results.held ? results.held : answer;
    if (namesOf(held) === namesOf(answer)) {
      clearTimeout(this.#losing);
      this.#losing = undefined;
    } else {
      this.#losing ??= setTimeout(() => {
        this.#losing = undefined;
        this.#show({ held: results.answer });
      }, HOLD_MILLISECONDS);
    }
    this.#show({ answer, held, problem: null, late: false });
  }

  /** @param {Partial<Results>} outcome */
  #show(outcome) {
    if (!this.lifetime.aborted) showLive(outcome);
  }
}
