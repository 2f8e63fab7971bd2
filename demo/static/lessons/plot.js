/** A chart in SVG. A view frames the points that it talks about, and then draws them. */

import { along } from "../playground/labels.js";
import { fill, pointerOn, reconcile, svg } from "../shell/dom.js";
import { t } from "../shell/text.js";
import { createHandle } from "./grip.js";
import { labelled } from "./labelling.js";
import { shapeAttributes } from "./marks.js";
import { pair } from "./numerals.js";

/**
 * @typedef {object} Point
 * @property {number[]} at
 * @property {import("./marks.js").Mark} mark
 * @property {string} [label] Written beside it, wherever there is room.
 * @property {boolean} [faint] Whether the label is a minor one.
 * @property {string} [id] With one, the mark glides from its last place.
 * @property {() => void} [onclick]
 */

let plots = 0;

export class Plot {
  /** The range of each axis, which `frame` sets. */
  x = [0, 1];
  y = [0, 1];
  #handles = () => [];
  #points = [];
  #avoided = [];

  /**
   * `margin` is left, top, right and bottom, and has the axes' numbers. Without a `height`, the
   * chart takes the shape of what it frames.
   */
  constructor(name, { height = null, margin }) {
    this.height = height;
    this.margin = margin;
    const id = `plot-${++plots}`;
    this.window = svg("rect");
    this.ground = svg("g", { class: "ground" });
    this.content = svg("g", { "clip-path": `url(#${id})` });
    this.marks = svg("g", { class: "marks" });
    this.gliders = svg("g", { class: "marks" });
    this.handleLayer = svg("g", { class: "marks" });
    this.labels = svg("g", { class: "labels" });
    this.element = svg(
      "svg",
      { class: "plot", role: "group", "aria-label": name },
      svg("clipPath", { id }, this.window),
      [this.ground, this.content, this.marks, this.gliders, this.handleLayer, this.labels],
    );
  }

  /**
   * Sets the ranges to hold the points, with `room` pixels to spare. Both axes get one scale, so
   * that lengths and angles are true, unless `equal` is false because they have different units.
   */
  frame(points, { equal = true, room = 0 } = {}) {
    const ranges = [0, 1].map((axis) => {
      const values = points.map((point) => point[axis]);
      return [Math.min(...values), Math.max(...values)];
    });
    const spans = ranges.map(([low, high]) => high - low);
    const [left, top, right, bottom] = this.margin;
    const width = Math.max(1, this.element.clientWidth - left - right);
    const size = [width, this.height?.(width) ?? (width * spans[1]) / spans[0]];
    const units = spans.map((span, axis) => span / Math.max(1, size[axis] - 2 * room));
    [this.x, this.y] = ranges.map(([low, high], axis) => {
      const span = size[axis] * ((equal ? Math.max(...units) : units[axis]) || 1);
      return [(low + high - span) / 2, (low + high + span) / 2];
    });
    this.box = { x: left, y: top, width, height: size[1] };
    fill(this.window, this.box);
    this.element.style.height = `${Math.round(top + size[1] + bottom)}px`;
    return this;
  }

  /**
   * A point's place in pixels.
   * @param {number[]} point
   */
  at([x, y]) {
    const { box } = this;
    return [
      box.x + (box.width * (x - this.x[0])) / (this.x[1] - this.x[0]),
      box.y + (box.height * (this.y[1] - y)) / (this.y[1] - this.y[0]),
    ].map((value) => Math.round(10 * value) / 10);
  }

  /** The point that is under a pointer. */
  under(event) {
    const [across, down] = pointerOn(this.element, event);
    const { x, y, width, height } = this.box;
    return [
      this.x[0] + ((across - x) / width) * (this.x[1] - this.x[0]),
      this.y[1] - ((down - y) / height) * (this.y[1] - this.y[0]),
    ];
  }

  line(points, className, entry) {
    return svg("path", { d: this.#through(points), ...shapeAttributes(className, entry) });
  }

  vertical(x, ys, className, entry) {
    return this.line(
      ys.map((y) => [x, y]),
      className,
      entry,
    );
  }

  area(rings, className, entry) {
    const d = rings.filter((ring) => ring.length).map((ring) => `${this.#through(ring)}Z`);
    return svg("path", { d: d.join(""), "fill-rule": "evenodd", ...shapeAttributes(className, entry) });
  }

  /** A border, for a chart that has no axes. */
  outline() {
    return svg("rect", { class: "frame", ...this.box, rx: 6 });
  }

  /** A text at a fixed place: `across` and `down` pixels from a point. */
  text(point, words, [across, down], anchor = "middle", entry = null) {
    const [x, y] = this.at(point);
    const style = shapeAttributes(entry ? "" : "faint", entry);
    return svg("text", { x: x + across, y: y + down, "text-anchor": anchor, ...style }, words);
  }

  /**
   * Lines at the ticks, numbered where `xText` and `yText` say how.
   * @param {number[]} xs
   * @param {number[]} ys
   * @param {{xText?: (x: number) => string, yText?: (y: number) => string, xTitle?: string,
   *   yTitle?: string}} words
   */
  axes(xs, ys, { xText, yText, xTitle, yTitle } = {}) {
    const rule = (value) => (value ? "rule" : "rule zero");
    const [[left, right], [bottom, top]] = [this.x, this.y];
    const across = (y) => this.x.map((x) => [x, y]);
    this.ground.replaceChildren(
      ...xs.map((x) => this.vertical(x, this.y, rule(x))),
      ...ys.map((y) => this.line(across(y), rule(y))),
      ...(xText ? xs : []).map((x) => this.text([x, bottom], xText(x), [0, 24])),
      ...(yText ? ys : []).map((y) => this.text([left, y], yText(y), [-8, 4], "end")),
      xTitle ? this.text([(left + right) / 2, bottom], xTitle, [0, 41]) : "",
      yTitle ? this.text([left, top], yTitle, [-this.box.x, -13], "start") : "",
    );
    return this;
  }

  /**
   * @param {Node[]} layers Lines and areas, which are cut off at the frame.
   * @param {(Point | Point[])[]} points Both lists may be nested, and have gaps.
   * @param {number[][][]} avoided Lines that labels should keep off.
   */
  draw(layers, points = [], avoided = []) {
    this.content.replaceChildren(...layers.flat(3).filter(Boolean));
    this.#points = points.flat(3).filter(Boolean);
    this.#avoided = avoided.flatMap((line) =>
      line.slice(1).flatMap((end, n) => along(this.at(line[n]), this.at(end))),
    );
    const placed = ({ at, mark, onclick }) =>
      svg(
        "g",
        { transform: `translate(${this.at(at)})` },
        mark.shapes(),
        onclick && svg("circle", { class: "spot", r: 9, onclick }),
      );
    this.marks.replaceChildren(...this.#points.filter(({ id }) => !id).map(placed));
    reconcile(
      this.gliders,
      this.#points.filter(({ id }) => id),
      ({ mark }) => svg("g", { class: "gliding" }, mark.shapes()),
      (glider, { at }) => (glider.style.translate = `${this.at(at).join("px ")}px`),
    );
    this.#showHandles();
  }

  /** `list` gives the handles for a state. They move at once; the picture follows. */
  handles(scene, list) {
    this.scene = scene;
    this.#handles = () => list(scene.state);
    scene.changed.listen(() => this.box && this.#showHandles());
  }

  /** The fields of a handle that slides along the bottom edge, between the ends of `range`. */
  alongBottom(x, range) {
    const [bottom] = this.y;
    return { at: [x, bottom], bounds: [range, [bottom, bottom]] };
  }

  #showHandles() {
    const handles = this.#handles();
    const create = (handle) => createHandle(this, this.scene, handle);
    reconcile(this.handleLayer, handles, create, (element, handle) => {
      element.handle = handle;
      fill(element, {
        transform: `translate(${this.at(handle.at)})`,
        "aria-label": t("lesson.handle", { name: handle.name, place: pair(handle.at) }),
      });
    });
    this.#showLabels([...handles, ...this.#points]);
  }

  #showLabels(points) {
    const { x, y, width, height } = this.box;
    const frame = [x + width + this.margin[2], y + height];
    const margins = [
      [0, 0, x, frame[1]],
      [0, 0, frame[0], y],
    ];
    const placed = points.map((point) => ({ ...point, at: this.at(point.at) }));
    this.labels.replaceChildren(...labelled(placed, [...margins, ...this.#avoided], frame));
  }

  #through(points) {
    return `M${points.map((point) => this.at(point)).join("L")}`;
  }
}

export const steps = (from, to, by = 1) =>
  Array.from(
    { length: Math.floor((to - from) / by + 1e-9) + 1 },
    (_, n) => +(from + n * by).toFixed(6),
  );

/**
 * Round values within a range, about `most` at most.
 * @param {number[]} range
 */
export function ticks([low, high], most = 7) {
  const least = (high - low) / most;
  const by = [1, 2, 5, 10]
    .map((digit) => digit * 10 ** Math.floor(Math.log10(least)))
    .find((step) => step >= least);
  return steps(by * Math.ceil(low / by - 1e-9), high, by);
}
