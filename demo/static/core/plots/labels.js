/** Places a chart's labels where they cover least. */

import { find, html, svg } from "../dom.js";
import { boxAround, clamp, distanceToBox } from "./geometry.js";

const LONGEST_NAME = 22;
const LINE_HEIGHT = 14;
/** The sides of a point, in order of preference: below, above, right, left, then the corners. */
const SIDES = { across: [0, 0, 1, -1, 1, -1, 1, -1], down: [1, -1, 0, 0, 1, 1, -1, -1] };

const measuring = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
let font = "";

/** @param {string} name */
export function truncate(name) {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
  Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) *
  Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));

/** @param {Box} box @param {Box[]} others */
const areaCovered = (box, others) => others.reduce((sum, other) => sum + overlap(box, other), 0);

/** @type {<T extends {cost: number}>(options: T[]) => T} */
const cheapest = (options) => options.reduce((a, b) => (b.cost < a.cost ? b : a));

export class LabelLayout {
  /** @param {XY} frame @param {Box[]} taken A box that is listed twice is twice as bad to cover. */
  constructor(frame, taken) {
    this.frame = frame;
    this.taken = taken;
  }

  /** Returns the spot near `at` where a disc covers least. @param {XY} at @param {number} radius */
  clearSpot(at, radius) {
    const near = this.taken.filter((box) => distanceToBox(at, box) < 7 * radius);
    const options = [0, 1.5, 2.2, 3, 4, 5].flatMap((reach) =>
      Array.from({ length: reach ? 16 : 1 }, (_, turn) => {
        const steps = [Math.cos, Math.sin].map((f) => reach * radius * f((turn * Math.PI) / 8));
        const spot = at.map((value, axis) => this.#inside(value + steps[axis], radius, axis));
        return { spot, cost: areaCovered(boxAround(spot, radius), near) + reach };
      }),
    );
    return cheapest(options).spot;
  }

  /**
   * Returns a <text> `gap` away from `at`, and takes its box. It keeps nearer to `at` than to
   * `others`, the points that it could be taken to name.
   * @param {string[]} lines @param {XY} at @param {number} gap @param {XY[]} others
   */
  place(lines, at, gap, attributes = {}, others = []) {
    measuring.font = font ||= `600 12px ${getComputedStyle(find(".page")).fontFamily}`;
    const width = Math.max(...lines.map((line) => measuring.measureText(line).width)) + 4;
    const height = LINE_HEIGHT * lines.length;
    const reaches = [gap, gap + 14, gap + 28, gap + 46];
    const near = this.taken.filter((box) => distanceToBox(at, box) < reaches[3] + width + height);
    const options = reaches.flatMap((reach) =>
      SIDES.across.map((across, side) => {
        const down = SIDES.down[side];
        const away = across && down ? 0.7 * reach : reach;
        const x = this.#inside(at[0] + across * (away + width / 2), width / 2, 0);
        const y = this.#inside(at[1] + down * (away + height / 2), height / 2, 1);
        const box = [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
        const misleads = others.some((other) => distanceToBox(other, box) < distanceToBox(at, box));
        const penalty = (reach - gap) ** 2 / 4 + (misleads ? width * height : 0);
        return { x, box, cost: areaCovered(box, near) + penalty };
      }),
    );
    const { x, box } = cheapest(options);
    this.taken.push(box, box, box, box); // words on words are worse than words on a picture
    const spans = lines.map((line, n) =>
      svg("tspan", { x, y: box[1] + LINE_HEIGHT * n + 11 }, line),
    );
    return svg("text", attributes, spans);
  }

  /** @param {number} centre @param {number} half @param {number} axis */
  #inside(centre, half, axis) {
    return clamp(centre, [half, this.frame[axis] - half]);
  }
}
