/** One picture's controls, and the server's answer to them, with one request in flight. */

import { call } from "../core/client.js";
import { errorText, notify } from "../core/page/notices.js";
import { whenSettled } from "../core/results.js";
import { SingleFlight, signal } from "../core/signals.js";
import { store, storeChanged } from "../core/store/store.js";
import { classesOf, usableExamples } from "../core/task.js";
import { localName, t } from "../core/text.js";
import { stateInAddress } from "./address.js";

/** @param {number} label @returns {ClassInfo} */
export const lessonClass = (label, name = "ABC"[label]) => ({
  id: `lesson-${label}`,
  style: label,
  name,
});

/** Tells whether a state asks for the visitor's own classes. @param {object} [state] */
const usesOwn = (state = {}) => "own" in state && state.own;

/** @type {Set<Pick<AnyScene, "state" | "set">>} */
const open = new Set();
// Another window can change the visitor's classes. This waits until the results have heard of it.
storeChanged.listen(() =>
  queueMicrotask(() => open.forEach((scene) => usesOwn(scene.state) && scene.set({}))),
);

/** A scene with state S, reply R and one-off data D. @template {object} S @template R, D */
export class Scene {
  /** Until every scene has, writing the address would wipe the settings in it. */
  hasReadAddress = false;
  /** Fires as soon as a control moves. @type {Signal<[S]>} */
  changed = signal();
  /** Fires when `shown` or `problem` is new. */
  answered = signal();
  /** @type {Signal<[boolean]>} */
  busy = signal();
  /** Pictures are drawn from this alone, not from `state`. @type {Shown<S, R> | null} */
  shown = null;
  problem = "";
  /** The visitor's own state, while a prediction's example is shown. @type {S | null} */
  savedState = null;
  #flight = new SingleFlight(
    () => this.#update(),
    () => this.busy.fire(false),
  );

  /** @param {Lesson} lesson @param {string} name @param {AbortSignal} lifetime */
  constructor(lesson, name, lifetime) {
    this.lesson = lesson;
    this.name = name;
    this.lifetime = lifetime;
    this.data = /** @type {D} */ (lesson.samples);
    this.defaults = /** @type {S} */ (lesson.scenes[name].defaults);
    this.state = this.defaults;
    open.add(this);
    lifetime.addEventListener("abort", () => open.delete(this));
    /** @type {Partial<import("../core/api").Drawings>} */
    const { names = [], examples = [] } = this.data ?? {};
    this.builtIn = {
      classes: names.map((text, label) => lessonClass(label, localName(text))),
      examples: examples.map(({ label, strokes }) => ({ label, picture: { strokes } })),
    };
  }

  /** @returns {SampleSet} */
  get samples() {
    return this.shown?.samples ?? this.builtIn;
  }

  /** The state that the address carries. */
  get linkedState() {
    return this.savedState ?? this.state;
  }

  /** Returns the largest value of a control that the classes allow. @param {string} key */
  most(key) {
    return this.shown?.reply.most?.[key] ?? Infinity;
  }

  /** Returns a phrase from the lesson's own words. @param {string} key */
  text(key, values = {}) {
    const words = String(this.lesson.words[key]);
    return words.replace(/\{(\w+)\}/g, (_, name) => Reflect.get(values, name));
  }

  /** Shows the first picture. A link's state is used only once the server has validated it. */
  async start() {
    try {
      const linked = stateInAddress(this.name);
      if (Object.keys(linked).length) {
        const asked = { ...this.defaults, ...linked };
        this.state = (await this.request(asked, { validate_only: true })).state;
      }
    } catch {
      notify("problem", t("lesson.badLink"), { seconds: 8 });
    }
    this.hasReadAddress = true;
    return this.set({});
  }

  /** Shows a prediction's example, and saves the visitor's state. @param {S} example */
  demonstrate(example) {
    const ours = [this.defaults, ...this.lesson.check.map(({ state }) => state)];
    const untouched = ours.some((state) => JSON.stringify(state) === JSON.stringify(this.state));
    if (!untouched) this.savedState ??= this.state;
    return this.set(example);
  }

  restore() {
    const state = this.linkedState;
    this.savedState = null;
    return this.set(state);
  }

  /** Changes the state, and resolves when the picture shows it. @param {Partial<S>} change */
  async set(change) {
    if (this.lifetime.aborted) return;
    this.state = { ...this.state, ...change };
    this.changed.fire(this.state);
    this.busy.fire(true);
    await this.#flight.request();
  }

  async #update() {
    if (this.lifetime.aborted) return;
    const { state } = this;
    try {
      this.shown = await (usesOwn(state) ? this.#requestOwn(state) : this.request(state));
      this.problem = "";
    } catch (error) {
      // A picture of other classes, or of examples since removed, must not stay.
      if (usesOwn(state) || usesOwn(this.shown?.state)) this.shown = null;
      this.problem = errorText(error).replace(/^./, (first) => first.toUpperCase());
    }
    this.answered.fire();
  }

  /** @param {S} state */
  async #requestOwn(state) {
    const count = usableExamples().classes.length;
    if (count < 2) throw new Error(t(count ? "lesson.oneClass" : "lesson.noClasses"));
    return whenSettled(async (task, { support }) => ({
      ...(await this.request(state, { support })),
      samples: { classes: classesOf(task), examples: task.scored },
    }));
  }

  /**
   * Resolves to the server's reply to a state, and that state as the server read it.
   * @param {Partial<S>} state @param {Partial<RequestTo<"scene/quick">>} [fields]
   */
  async request(state, fields) {
    const { name: lesson, scenes } = this.lesson;
    const request = { lesson, scene: this.name, token: store.token, ...fields, state };
    const reply = await call(`scene/${scenes[this.name].pool}`, request, { timeout: 60 });
    return /** @type {Shown<S, R>} */ (reply);
  }
}
