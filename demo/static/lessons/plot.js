/** A chart in SVG. A view frames the points that it talks about, and then draws them. */

import { fill, flatten, pointerOn, reconcile, setChildren, svg } from "../core/dom.js";
import { boxesAlong, pathThrough, rangesOf } from "../core/plots/geometry.js";
import { t } from "../core/text.js";
import { createHandle } from "./handle.js";
import { labelled } from "./labelling.js";
import { shapeAttributes } from "./marks.js";
import { pair } from "./numerals.js";

let plots = 0;

export class Plot {
  /** The range of each axis, which `frame` sets. */
  x = [0, 1];
  y = [0, 1];
  box = { x: 0, y: 0, width: 0, height: 0 };
  #id = `plot-${++plots}`;
  #window = svg("rect");
  #ground = svg("g.ground");
  #content = svg("g", { "clip-path": `url(#${this.#id})` });
  #marks = svg("g.marks");
  #gliders = svg("g.marks");
  #handles = svg("g.marks");
  #labels = svg("g.labels");
  /** Brings the handles up to date, and returns them. @type {() => Point[]} */
  #updateHandles = () => [];
  /** @type {Point[]} */
  #points = [];
  /** @type {Box[]} */
  #avoided = [];

  /**
   * `margin` is left, top, right and bottom, and has the axes' numbers. Without a `height`, the
   * chart takes the shape of what it frames. @param {string} name
   */
  constructor(name, { height = 0, margin = [0, 0, 0, 0] } = {}) {
    this.height = height;
    this.margin = margin;
    const clip = svg("clipPath", { id: this.#id }, this.#window);
    const layers = [this.#ground, this.#content, this.#marks, this.#gliders, this.#handles];
    this.element = svg(
      "svg.plot",
      { role: "group", "aria-label": name },
      clip,
      layers,
      this.#labels,
    );
  }

  /**
   * Sets the ranges to hold the points, with `room` pixels to spare. Both axes get one scale, so
   * that lengths and angles are true, unless `equal` is false because they have different units.
   * @param {XY[]} points
   */
  frame(points, { equal = true, room = 0 } = {}) {
    const ranges = rangesOf(points);
    const spans = ranges.map(([low, high]) => high - low);
    const [left, top, right, bottom] = this.margin;
    const width = Math.max(1, this.element.clientWidth - left - right);
    const size = [width, this.height || (width * spans[1]) / spans[0]];
    const units = spans.map((span, axis) => span / Math.max(1, size[axis] - 2 * room));
    [this.x, this.y] = ranges.map(([low, high], axis) => {
      const span = size[axis] * ((equal ? Math.max(...units) : units[axis]) || 1);
      return [(low + high - span) / 2, (low + high + span) / 2];
    });
    this.box = { x: left, y: top, width, height: size[1] };
    fill(this.#window, this.box);
    this.element.style.height = `${Math.round(top + size[1] + bottom)}px`;
    return this;
  }

  /** Returns a point's place in pixels. @param {XY} point */
  at([x, y]) {
    const { box } = this;
    return [
      box.x + (box.width * (x - this.x[0])) / (this.x[1] - this.x[0]),
      box.y + (box.height * (this.y[1] - y)) / (this.y[1] - this.y[0]),
    ].map((value) => Math.round(10 * value) / 10);
  }

  /** Returns the point that is under a pointer. @param {MouseEvent} event */
  under(event) {
    const [across, down] = pointerOn(this.element, event);
    const { x, y, width, height } = this.box;
    return [
      this.x[0] + ((across - x) / width) * (this.x[1] - this.x[0]),
      this.y[1] - ((down - y) / height) * (this.y[1] - this.y[0]),
    ];
  }

  /** @param {XY[]} points @param {string} className @param {ClassInfo} [entry] */
  line(points, className, entry) {
    return svg("path", { d: this.#through(points), ...shapeAttributes(className, entry) });
  }

  /** @param {number} x @param {number[]} ys @param {string} className */
  vertical(x, [from, to], className) {
    return this.line(
      [from, to].map((y) => [x, y]),
      className,
    );
  }

  /** @param {XY[][]} rings @param {string} className @param {ClassInfo} [entry] */
  area(rings, className, entry) {
    const d = rings.filter((ring) => ring.length).map((ring) => `${this.#through(ring)}Z`);
    return svg("path", {
      d: d.join(""),
      "fill-rule": "evenodd",
      ...shapeAttributes(className, entry),
    });
  }

  /** Returns a border, for a chart that has no axes. */
  outline() {
    return svg("rect.frame", { ...this.box, rx: 6 });
  }

  /**
   * Returns a text at a fixed offset, in pixels, from a point.
   * @param {XY} point @param {string} words @param {XY} offset @param {string} [anchor]
   * @param {ClassInfo} [entry]
   */
  text(point, words, [across, down], anchor, entry) {
    const [x, y] = this.at(point);
    const look = shapeAttributes(entry ? "" : "faint", entry);
    return svg(
      "text",
      { x: x + across, y: y + down, "text-anchor": anchor ?? "middle", ...look },
      words,
    );
  }

  /**
   * Draws lines at the ticks, numbered where `xText` and `yText` say how.
   * @param {number[]} xs @param {number[]} ys
   * @param {{xText?: (x: number) => string, yText?: (y: number) => string, xTitle?: string,
   *   yTitle?: string}} words
   */
  axes(xs, ys, { xText, yText, xTitle, yTitle } = {}) {
    const rule = (value = 0) => (value ? "rule" : "rule zero");
    const [[left, right], [bottom, top]] = [this.x, this.y];
    const across = (y = 0) => this.x.map((x) => [x, y]);
    setChildren(
      this.#ground,
      xs.map((x) => this.vertical(x, this.y, rule(x))),
      ys.map((y) => this.line(across(y), rule(y))),
      xText && xs.map((x) => this.text([x, bottom], xText(x), [0, 24])),
      yText && ys.map((y) => this.text([left, y], yText(y), [-8, 4], "end")),
      xTitle && this.text([(left + right) / 2, bottom], xTitle, [0, 41]),
      yTitle && this.text([left, top], yTitle, [-this.box.x, -13], "start"),
    );
    return this;
  }

  /**
   * @param {Child} layers Lines and areas, which are cut off at the frame.
   * @param {Nested<Point>} points @param {XY[][]} avoided Lines that labels should keep off.
   */
  draw(layers, points = [], avoided = []) {
    setChildren(this.#content, layers);
    this.#points = flatten(points);
    this.#avoided = avoided.flatMap((line) =>
      line.slice(1).flatMap((end, n) => boxesAlong(this.at(line[n]), this.at(end))),
    );
    const fixed = this.#points.map(({ id, at, mark, onclick }) => {
      const spot = onclick && svg("circle.spot", { r: 9, onclick });
      return !id && svg("g", { transform: `translate(${this.at(at)})` }, mark.shapes(), spot);
    });
    setChildren(this.#marks, fixed);
    reconcile(
      this.#gliders,
      this.#points.flatMap(({ id, ...point }) => (id ? [{ id, ...point }] : [])),
      ({ mark }) => svg("g.gliding", mark.shapes()),
      (glider, { at }) => (glider.style.translate = `${this.at(at).join("px ")}px`),
    );
    this.#showHandles();
  }

  /**
   * Adds the handles that `list` gives for a state. They move at once, and the picture follows.
   * @template {object} S @param {Controlled<S>} scene
   * @param {(state: S) => Handle<NoInfer<S>>[]} list
   */
  handles(scene, list) {
    /** @type {Map<string, Handle<S>>} */
    const latest = new Map();
    /** @param {Handle<S>} handle */
    const create = (handle) => createHandle(this, scene, () => latest.get(handle.name) ?? handle);
    this.#updateHandles = () => {
      const handles = list(scene.state).map((handle) => ({ ...handle, id: handle.name }));
      for (const handle of handles) latest.set(handle.name, handle);
      reconcile(this.#handles, handles, create, (element, { at, name }) => {
        const label = t("lesson.handle", { name, place: pair(at) });
        fill(element, { transform: `translate(${this.at(at)})`, "aria-label": label });
      });
      return handles;
    };
    scene.changed.listen(() => this.box.width && this.#showHandles());
  }

  /**
   * Returns the fields of a handle that slides along the bottom edge, within `range`.
   * @param {number} x @param {number[]} range
   */
  alongBottom(x, range) {
    const [bottom] = this.y;
    return { at: [x, bottom], bounds: [range, [bottom, bottom]] };
  }

  #showHandles() {
    const points = [...this.#updateHandles(), ...this.#points];
    const { x, y, width, height } = this.box;
    const frame = [x + width + this.margin[2], y + height];
    const margins = [
      [0, 0, x, frame[1]],
      [0, 0, frame[0], y],
    ];
    const placed = points.map((point) => ({ ...point, at: this.at(point.at) }));
    setChildren(this.#labels, labelled(placed, [...margins, ...this.#avoided], frame));
  }

  /** @param {XY[]} points */
  #through(points) {
    return pathThrough(points.map((point) => this.at(point)));
  }
}

/** @param {number} from @param {number} to */
export const steps = (from, to, by = 1) =>
  Array.from(
    { length: Math.floor((to - from) / by + 1e-9) + 1 },
    (_, n) => +(from + n * by).toFixed(6),
  );

/** Returns round values within a range, about `most` at most. @param {number[]} range */
export function ticks([low, high], most = 7) {
  const least = (high - low) / most;
  const unit = 10 ** Math.floor(Math.log10(least));
  const by = unit * ([1, 2, 5].find((digit) => digit * unit >= least) ?? 10);
  return steps(by * Math.ceil(low / by - 1e-9), high, by);
}
