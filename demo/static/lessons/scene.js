/** One picture's controls, and the server's answer to them, with one question in flight. */

import { classAt, whenSettled } from "../playground/insight.js";
import { usableExamples } from "../playground/task.js";
import { store, storeChanged } from "../playground/work.js";
import { signal } from "../shell/dom.js";
import { notify, errorText } from "../shell/notices.js";
import { call } from "../shell/server.js";
import { localName, t } from "../shell/text.js";
import { stateInAddress } from "./address.js";

export const lessonClass = (label, name = "ABC"[label]) => ({
  id: `lesson-${label}`,
  style: label,
  name,
});

const open = new Set();
// Another window can change the visitor's classes. The playground must hear of it first.
storeChanged.listen(() =>
  queueMicrotask(() => open.forEach((scene) => scene.state.own && scene.set({}))),
);

export class Scene {
  /** Fires as soon as a control moves. */
  changed = signal();
  /** Fires when `shown` or `problem` is new. */
  answered = signal();
  busy = signal();
  /** The latest reply, and the state that it answers. Pictures are drawn from this pair alone. */
  shown = null;
  problem = null;
  /** The visitor's own settings, while the picture is lent to a prediction's example. */
  kept = null;
  #following = null;
  #stale = false;

  constructor(lesson, name, lifetime) {
    this.lesson = lesson;
    this.name = name;
    this.lifetime = lifetime;
    this.defaults = lesson.scenes[name].defaults;
    this.lane = lesson.scenes[name].lane;
    this.state = this.defaults;
    open.add(this);
    lifetime.addEventListener("abort", () => open.delete(this));
    const { names = [], examples = [] } = lesson.samples;
    this.builtIn = {
      classes: names.map((text, label) => lessonClass(label, localName(text))),
      examples: examples.map(({ label, strokes }) => ({ label, picture: { strokes } })),
    };
  }

  /** The classes and examples that the reply's numbers refer to. */
  get samples() {
    return this.shown?.samples ?? this.builtIn;
  }

  /** What the address carries. */
  get linkedState() {
    return this.kept ?? this.state;
  }

  /** The largest value of a control that the classes on the screen allow. */
  most(key) {
    return this.shown?.reply.most?.[key] ?? Infinity;
  }

  /** A phrase from the lesson's own words. */
  text(key, values = {}) {
    return this.lesson.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
  }

  /** A link's settings are used only once the server has found them sound. */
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
    return this.set({});
  }

  /** Shows a prediction's example. What the visitor had made is kept, until `restore`. */
  demonstrate(example) {
    const ours = [this.defaults, ...this.lesson.check.map(({ state }) => state)];
    const untouched = ours.some((state) => JSON.stringify(state) === JSON.stringify(this.state));
    if (!untouched) this.kept ??= this.state;
    return this.set(example);
  }

  restore() {
    const { kept } = this;
    this.kept = null;
    return this.set(kept);
  }

  /** Resolves when the picture shows the change. */
  set(change) {
    if (this.lifetime.aborted) return;
    this.state = { ...this.state, ...change };
    this.#stale = true;
    this.changed.fire(this.state);
    this.#following ??= this.#follow();
    return this.#following;
  }

  async #follow() {
    this.busy.fire(true);
    while (this.#stale && !this.lifetime.aborted) {
      this.#stale = false;
      const { state } = this;
      try {
        this.shown = await (state.own ? this.#requestOwn(state) : this.request(state));
        this.problem = null;
      } catch (error) {
        const problem = errorText(error);
        // A picture of other classes, or of examples since removed, must not stay.
        if (state.own || this.shown?.state.own) this.shown = null;
        this.problem = problem[0].toUpperCase() + problem.slice(1);
      }
      this.answered.fire();
    }
    this.#following = null;
    this.busy.fire(false);
  }

  async #requestOwn(state) {
    const count = usableExamples().classes.length;
    if (count < 2) throw new Error(t(count ? "lesson.oneClass" : "lesson.noClasses"));
    return whenSettled(async (task, { support }) => ({
      ...(await this.request(state, { support })),
      samples: {
        classes: task.classes.map((_, label) => classAt(task, label)),
        examples: task.scored,
      },
    }));
  }

  /** Resolves to the server's `reply` for a state, and that `state` as the server read it. */
  request(state, fields = {}) {
    const request = { lesson: this.lesson.name, scene: this.name, token: store.token, ...fields };
    return call(`scene/${this.lane}`, { ...request, state }, 60);
  }
}
