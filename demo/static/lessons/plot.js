/** A chart in SVG, with handles that follow a pointer, a finger or the arrow keys. */

import { inClass, markerPoints } from "../playground/pictures.js";
import { fill, pointerOn, reconcile, svg } from "../shell/dom.js";
import { t } from "../shell/text.js";
import { number, pair } from "./numerals.js";

/**
 * @typedef {object} Handle
 * @property {string} id
 * @property {string} name
 * @property {number[]} at
 * @property {() => Node[]} look Drawn around (0, 0).
 * @property {(at: number[]) => object} moved The scene's new fields.
 * @property {number[][]} [bounds] Least and most, for x and for y.
 * @property {number} [step] What a position is rounded to.
 */

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
let plots = 0;

export class Plot {
  /** `margin` is left, top, right and bottom. With no `height`, both axes have one scale. */
  constructor(label, { x, y, height, margin = [0, 0, 0, 0] }) {
    Object.assign(this, { x, y, height, margin });
    const id = `plot-${++plots}`;
    this.window = svg("rect");
    this.ground = svg("g");
    this.content = svg("g", { "clip-path": `url(#${id})` });
    this.notes = svg("g");
    this.gliders = svg("g");
    this.grips = svg("g");
    this.element = svg(
      "svg",
      { class: "plot", role: "group", "aria-label": label },
      svg("clipPath", { id }, this.window),
      [this.ground, this.content, this.notes, this.gliders, this.grips],
    );
  }

  /** Call before drawing: it takes the width that the page gives it. */
  measure() {
    const [left, top, right, bottom] = this.margin;
    const width = Math.max(1, this.element.clientWidth - left - right);
    const span = ([low, high]) => high - low;
    const height = this.height?.(width) ?? (width * span(this.y)) / span(this.x);
    this.box = { x: left, y: top, width, height };
    fill(this.window, this.box);
    this.element.style.height = `${Math.round(top + height + bottom)}px`;
    return this;
  }

  /** Sets the ranges to hold the points, at one scale for both axes. */
  frame(points, room = 0.1) {
    const { width, height } = this.measure().box;
    const ranges = [0, 1].map((axis) => {
      const values = points.map((point) => point[axis]);
      return [Math.min(...values), Math.max(...values)];
    });
    const needs = ranges.map(([low, high], axis) => (high - low) / [width, height][axis]);
    const unit = (1 + 2 * room) * Math.max(...needs) || 1;
    [this.x, this.y] = ranges.map(([low, high], axis) =>
      [-1, 1].map((side) => (low + high + side * unit * [width, height][axis]) / 2),
    );
  }

  at([x, y]) {
    const { box } = this;
    return [
      box.x + (box.width * (x - this.x[0])) / (this.x[1] - this.x[0]),
      box.y + (box.height * (this.y[1] - y)) / (this.y[1] - this.y[0]),
    ].map((value) => Math.round(10 * value) / 10);
  }

  /** `kind` is a class in the style sheet; `entry` is the class whose colour it takes, if any. */
  line(points, kind, entry) {
    return svg("path", { d: this.#through(points), ...styledAs(kind, entry) });
  }

  vertical(x, ys, kind, entry) {
    return this.line(
      ys.map((y) => [x, y]),
      kind,
      entry,
    );
  }

  horizontal(xs, y, kind, entry) {
    return this.line(
      xs.map((x) => [x, y]),
      kind,
      entry,
    );
  }

  area(rings, kind, entry) {
    const d = rings.filter((ring) => ring.length).map((ring) => `${this.#through(ring)}Z`);
    return svg("path", { d: d.join(""), "fill-rule": "evenodd", ...styledAs(kind, entry) });
  }

  place(point, ...shapes) {
    return svg("g", { transform: `translate(${this.at(point)})` }, ...shapes);
  }

  /** Adds a mark that outlasts each `draw`. Returns a function that glides it to a point. */
  glider(...shapes) {
    const mark = svg("g", { class: "gliding" }, ...shapes);
    this.gliders.append(mark);
    return (point) => {
      const [x, y] = this.at(point);
      mark.style.translate = `${x}px ${y}px`;
    };
  }

  /** Lines at the ticks, numbered in the margin if there is one. */
  axes(xs, ys, { xText = tick, yText = tick, xTitle, yTitle } = {}) {
    const { x, y, width, height } = this.box;
    const rule = (value) => (value ? "rule" : "rule zero");
    const [numberedY, , , numberedX] = this.margin;
    this.ground.replaceChildren(
      ...xs.map((v) => this.vertical(v, this.y, rule(v))),
      ...ys.map((v) => this.horizontal(this.x, v, rule(v))),
      ...(numberedX ? xs : []).map((v) => this.place([v, this.y[0]], note(xText(v), 0, 19))),
      ...(numberedY ? ys : []).map((v) => this.place([this.x[0], v], note(yText(v), -6, 4, "end"))),
      xTitle ? note(xTitle, x + width / 2, y + height + 35) : "",
      yTitle ? note(yTitle, 0, y - 9, "start") : "",
    );
    return this;
  }

  /** `notes` may reach into the margin. */
  draw(content, notes = []) {
    this.content.replaceChildren(...content.flat(3).filter(Boolean));
    this.notes.replaceChildren(...notes.flat(3).filter(Boolean));
    this.showHandles?.();
  }

  /** `list` gives the handles for a state. They move at once; the picture follows. */
  handles(scene, list) {
    this.showHandles = () => {
      if (!this.box) return;
      const create = ({ look }) => this.#grip(scene, look);
      reconcile(this.grips, list(scene.state), create, (grip, handle) => {
        grip.handle = handle;
        fill(grip, {
          transform: `translate(${this.at(handle.at)})`,
          "aria-label": t("lesson.handle", { name: handle.name, place: pair(handle.at) }),
        });
      });
    };
    scene.changed.listen(this.showHandles);
    return this;
  }

  /** The fields of a handle that slides along the bottom edge, between the ends of `range`. */
  alongBottom(x, range) {
    const [bottom] = this.y;
    return { at: [x, bottom], bounds: [range, [bottom, bottom]] };
  }

  #grip(scene, look) {
    const moveTo = (point) => {
      const { bounds = [this.x, this.y].map(inset), step = 0.1, moved, at } = grip.handle;
      const next = point.map((value, axis) => {
        const [least, most] = bounds[axis];
        return Math.max(least, Math.min(most, +(step * Math.round(value / step)).toFixed(3)));
      });
      if (String(next) !== String(at)) scene.set(moved(next));
    };
    let held = null;
    const grip = svg(
      "g",
      {
        class: "grip",
        tabindex: 0,
        role: "button",
        onpointerdown: (event) => {
          const [x, y] = this.#under(event);
          held = [grip.handle.at[0] - x, grip.handle.at[1] - y];
          grip.setPointerCapture(event.pointerId);
        },
        onpointermove: (event) => held && moveTo(this.#under(event).map((v, n) => v + held[n])),
        onkeydown: (event) => {
          if (!(event.key in ARROWS)) return;
          event.preventDefault();
          const stride = (grip.handle.step ?? 0.1) * (event.shiftKey ? 5 : 1);
          moveTo(grip.handle.at.map((v, n) => v + stride * ARROWS[event.key][n]));
        },
      },
      svg("circle", { class: "reach" }),
      look(),
    );
    grip.addEventListener("lostpointercapture", () => (held = null));
    // Safari ignores touch-action inside an SVG.
    grip.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    return grip;
  }

  #under(event) {
    const [across, down] = pointerOn(this.element, event);
    const { x, y, width, height } = this.box;
    return [
      this.x[0] + ((across - x) / width) * (this.x[1] - this.x[0]),
      this.y[1] - ((down - y) / height) * (this.y[1] - this.y[0]),
    ];
  }

  #through(points) {
    return `M${points.map((point) => this.at(point)).join("L")}`;
  }
}

const styledAs = (kind, entry) => ({ class: kind, ...(entry && inClass(entry)) });
const inset = ([low, high]) => [+(low + 0.2).toFixed(1), +(high - 0.2).toFixed(1)];
const tick = (value) => number(value, 0);

export const steps = (from, to, by = 1) =>
  Array.from(
    { length: Math.floor((to - from) / by + 1e-9) + 1 },
    (_, n) => +(from + n * by).toFixed(6),
  );

export const note = (words, x = 0, y = 0, anchor = "middle", attributes = { class: "faint" }) =>
  svg("text", { x, y, "text-anchor": anchor, ...attributes }, words);

export const caption = (words, x = 0, y = -14, entry = null, anchor = "middle") =>
  note(words, x, y, anchor, entry ? inClass(entry) : {});

export const symbol = (entry, radius, kind = "") =>
  svg("polygon", { points: markerPoints(entry, radius), ...styledAs(kind, entry) });

export const circle = (radius, kind, entry) =>
  svg("circle", { r: radius, ...styledAs(kind, entry) });

/** The mark of a query. */
export const ring = (radius = 7) => circle(radius, "query");
