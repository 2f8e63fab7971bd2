/** Gathers frames as examples while a class's button is held. Each burst is one step of history. */

import { call } from "../client.js";
import { findAll } from "../dom.js";
import { dismiss, notify, showError } from "../page/notices.js";
import { toPayload } from "../pictures.js";
import { setup } from "../setup.js";
import { checkExampleLimit, exampleRecord } from "../store/actions.js";
import { change, undo } from "../store/history.js";
import { classWithId, newId, store } from "../store/store.js";
import { TIMEOUT_SECONDS } from "../task.js";
import { phrase, t } from "../text.js";

/** Four frames a second give time to turn an object, and the encoder time to keep up. */
const PACE_MILLISECONDS = 250;
/** A finger may only be starting to scroll, which the browser says within about this long. */
const TOUCH_MILLISECONDS = 200;

export class Burst {
  #isHeld = true;
  #run = newId();
  #added = 0;
  #skipped = 0;
  #due = 0;

  /** @param {string} classId @param {Picture} [first] The frame at the press, which always counts. */
  constructor(classId, first) {
    this.classId = classId;
    this.first = first;
    dismiss("change");
  }

  release() {
    this.#isHeld = false;
  }

  get isDue() {
    return !this.#isHeld || performance.now() >= this.#due;
  }

  get status() {
    const values = { name: classWithId(this.classId)?.name ?? "", count: this.#added };
    return t(this.#skipped ? "live.gathering.same" : "live.gathering", values);
  }

  /**
   * Offers the class one frame. Resolves to whether the burst goes on.
   * @param {() => Picture | undefined} capture
   */
  async step(capture) {
    const [frame, isFirst] = [this.first ?? (this.#isHeld && capture()), Boolean(this.first)];
    this.first = undefined;
    this.#due = performance.now() + PACE_MILLISECONDS;
    try {
      if (frame) await this.#offer(frame, isFirst);
    } catch (error) {
      showError(error);
      this.release();
    }
    if (!this.#isHeld) this.#report();
    return this.#isHeld;
  }

  /** @param {Picture} frame @param {boolean} isFirst */
  async #offer(frame, isFirst) {
    const thumbnails = (classWithId(this.classId)?.examples ?? [])
      .flatMap(({ picture }) => picture.thumbnail?.split(",")[1] ?? [])
      .slice(-setup.limits.BATCH.most);
    const request = { picture: toPayload(frame), thumbnails };
    const { picture } = await call("gather", request, { timeout: TIMEOUT_SECONDS });
    // Nothing follows the release, as the person may already have pressed Undo.
    if (!classWithId(this.classId) || !(this.#isHeld || isFirst)) return;
    this.#skipped = picture ? 0 : this.#skipped + 1;
    if (!picture) return;
    checkExampleLimit(1);
    // If another change came in between, such as an undo, this is a new step.
    this.#added = store.lastStep?.run === this.#run ? this.#added + 1 : 1;
    const label = phrase("did.add", { count: this.#added });
    change(label, [exampleRecord(this.classId, picture)], this.#run);
  }

  #report() {
    const values = { name: classWithId(this.classId)?.name ?? "", count: this.#added };
    if (store.lastStep?.run === this.#run) {
      const actions = { [t("history.undo")]: undo };
      notify("change", t("live.gathered", values), { actions, seconds: 6 });
    } else if (this.#skipped) notify("change", t("live.nothingNew", values), { seconds: 6 });
  }
}

/**
 * Gathers for as long as a press lasts, wherever the pointer goes: new examples push the button along.
 * @param {string} classId @param {PointerEvent | KeyboardEvent} press @param {Camera["gather"]} gather
 */
export function hold(classId, press, gather) {
  if (press instanceof KeyboardEvent) press.preventDefault(); // or it would click as well
  if (press instanceof KeyboardEvent && press.repeat) return;
  const buttons = findAll(
    `:is(.card[data-class="${classId}"] .dashed, #chips button[data-class="${classId}"])`,
  );
  const listening = new AbortController();
  const options = { signal: listening.signal };
  /** @type {(() => void) | undefined} */
  let release;
  const start = () => {
    release ??= gather(classId);
    for (const button of buttons) button.classList.add("gathering");
  };
  const isTouch = press instanceof PointerEvent && press.pointerType !== "mouse";
  const timer = isTouch ? setTimeout(start, TOUCH_MILLISECONDS) : void start();
  const end = () => {
    clearTimeout(timer);
    listening.abort();
    release?.();
    for (const button of buttons) button.classList.remove("gathering");
  };
  addEventListener("blur", end, options);
  addEventListener("contextmenu", (event) => (isTouch ? event.preventDefault() : end()), options);
  if (press instanceof KeyboardEvent) {
    addEventListener("keyup", ({ code }) => code === press.code && end(), options);
    return;
  }
  /** @param {PointerEvent} event */
  const lift = ({ pointerId, type }) => {
    if (pointerId !== press.pointerId) return;
    if (type === "pointerup") start(); // a quick tap adds one
    end();
  };
  addEventListener("pointerup", lift, options);
  addEventListener("pointercancel", lift, options);
}
