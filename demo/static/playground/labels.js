/** Places a chart's labels where they cover least. Boxes are [left, top, right, bottom]. */

import { find, svg } from "../shell/dom.js";

const ruler = document.createElement("canvas").getContext("2d");
let font;
const LONGEST = 22;
const LINE = 14;

/** @type {(point: number[], radius: number) => number[]} */
export const around = ([x, y], radius) => [x - radius, y - radius, x + radius, y + radius];

export function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : name;
}

/**
 * Small boxes along a line, so that labels keep off it.
 * @param {number[]} start
 * @param {number[]} end
 */
export function along([x0, y0], [x1, y1]) {
  const count = Math.min(60, Math.ceil(Math.hypot(x1 - x0, y1 - y0) / 10));
  return Array.from({ length: count }, (_, n) =>
    around([x0 + ((x1 - x0) * n) / count, y0 + ((y1 - y0) * n) / count], 2),
  );
}

const overlap = (a, b) =>
  Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) *
  Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));

const covering = (box, taken) => taken.reduce((sum, other) => sum + overlap(box, other), 0);
const cheapest = (options) => options.reduce((a, b) => (b.cost < a.cost ? b : a));
const clamp = (value, half, most) => Math.max(half, Math.min(most - half, value));

/**
 * How far a point is from a box.
 * @type {(point: number[], box: number[]) => number}
 */
const apart = ([x, y], [left, top, right, bottom]) =>
  Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));

/** The nearest place to `at` where a disc of this radius covers least. */
export function clearSpot(at, radius, taken, frame) {
  const near = taken.filter((box) => apart(at, box) < 7 * radius);
  const options = [0, 1.5, 2.2, 3, 4, 5].flatMap((reach) =>
    Array.from({ length: reach ? 16 : 1 }, (_, turn) => {
      const steps = [Math.cos, Math.sin].map((f) => reach * radius * f((turn * Math.PI) / 8));
      const spot = at.map((value, axis) => clamp(value + steps[axis], radius, frame[axis]));
      return { spot, cost: covering(around(spot, radius), near) + reach };
    }),
  );
  return cheapest(options).spot;
}

/**
 * A <text> of one or more lines beside `at`, `gap` away. Its box joins `taken`.
 * The first of the sides wins a tie: below, above, right, left, then the corners.
 * It keeps nearer to `at` than to any of `others`, the points that it could be taken to name.
 */
export function label(lines, at, gap, taken, frame, attributes = {}, { others = [] } = {}) {
  ruler.font = font ??= `600 12px ${getComputedStyle(find(".page")).fontFamily}`;
  const width = Math.max(...lines.map((line) => ruler.measureText(line).width)) + 4;
  const height = LINE * lines.length;
  const sides = [
    [0, 1],
    [0, -1],
    [1, 0],
    [-1, 0],
    [1, 1],
    [-1, 1],
    [1, -1],
    [-1, -1],
  ];
  const reaches = [gap, gap + 14, gap + 28, gap + 46];
  const near = taken.filter((box) => apart(at, box) < reaches.at(-1) + width + height);
  const options = reaches.flatMap((reach) =>
    sides.map(([across, down]) => {
      const away = across && down ? 0.7 * reach : reach;
      const x = clamp(at[0] + across * (away + width / 2), width / 2, frame[0]);
      const y = clamp(at[1] + down * (away + height / 2), height / 2, frame[1]);
      const box = [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
      const remoteness = (reach - gap) ** 2 / 4;
      const misleading = others.some((other) => apart(other, box) < apart(at, box));
      return {
        x,
        box,
        cost: covering(box, near) + remoteness + (misleading ? width * height : 0),
      };
    }),
  );
  const { x, box } = cheapest(options);
  taken.push(box, box, box, box); // words on words are worse than words on a picture
  const spans = lines.map((line, n) => svg("tspan", { x, y: box[1] + LINE * n + 11 }, line));
  return svg("text", attributes, spans);
}
