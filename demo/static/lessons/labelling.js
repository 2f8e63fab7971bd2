/** Writes each point's label beside it, clear of the other marks and labels. */

import { around, label } from "../playground/labels.js";
import { svg } from "../shell/dom.js";
import { shapeAttributes } from "./marks.js";

const GAP = 2; // pixels between a mark and its label
const CLEARANCE = 5; // pixels that a label tries to keep from any other mark

/**
 * @param {import("./plot.js").Point[]} points With `at` in pixels.
 * @param {number[][]} avoided Boxes that labels should keep off.
 * @param {number[]} frame The width and height that they stay within.
 * @returns {Node[]}
 */
export function labelled(points, avoided, frame) {
  const taken = [
    ...avoided,
    ...points.flatMap(({ at, mark }) => [0, CLEARANCE].map((by) => around(at, mark.radius + by))),
  ];
  return points
    .filter((point) => point.label)
    .map((point) => {
      const { at, mark, faint } = point;
      const others = points.filter((other) => other !== point).map((other) => other.at);
      const style = { ...shapeAttributes(faint && "faint", mark.entry), "data-at": at };
      const text = label([point.label], at, mark.radius + GAP, taken, frame, style, { others });
      return svg("g", {}, leader(point, others, taken.at(-1)), text);
    });
}

/**
 * A line from a mark to its label, where a crowd has put the label nearer to another mark.
 * @param {import("./plot.js").Point} point
 * @param {number[][]} others
 * @param {number[]} box
 */
function leader({ at, mark }, others, [left, top, right, bottom]) {
  /** @type {(point: number[]) => number[]} */
  const facing = ([x, y]) => [
    Math.max(left, Math.min(right, x)),
    Math.max(top, Math.min(bottom, y)),
  ];
  const apart = (point) => Math.hypot(...facing(point).map((value, axis) => value - point[axis]));
  if (others.every((other) => apart(other) >= apart(at))) return null;
  const start = facing(at).map(
    (end, n) => at[n] + ((end - at[n]) * (mark.radius - GAP)) / apart(at),
  );
  return svg("path", { d: `M${start}L${facing(at)}`, ...shapeAttributes("leader", mark.entry) });
}
