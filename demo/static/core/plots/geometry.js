/** Points, boxes and scales, for every chart. A box is [left, top, right, bottom]. */

/** @param {number} value @param {number[]} range */
export const clamp = (value, [least, most]) => Math.max(least, Math.min(most, value));

/** Returns the least and greatest value on each axis. @param {XY[]} points */
export const rangesOf = (points) =>
  [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });

/**
 * Returns the function that centres a box in a frame, with one scale for both axes so that lengths
 * and angles are true. The y axis points from `top` to `bottom`, whichever is greater.
 * @param {Box} box @param {XY} frame
 */
export function fitToFrame([left, top, right, bottom], frame, margin = [0, 0]) {
  const spans = [right - left, bottom - top];
  const middle = [(left + right) / 2, (top + bottom) / 2];
  const scale = Math.min(...spans.map((span, n) => (frame[n] - 2 * margin[n]) / Math.abs(span)));
  /** @param {XY} point */
  const toScreen = (point) =>
    point.map((value, n) => frame[n] / 2 + Math.sign(spans[n]) * scale * (value - middle[n]));
  return { scale, toScreen };
}

/** @param {XY} point @param {number} radius */
export const boxAround = ([x, y], radius) => [x - radius, y - radius, x + radius, y + radius];

/** Returns the attributes of an SVG square. @param {XY} centre @param {number} side */
export const square = ([x, y], side) => ({
  x: x - side / 2,
  y: y - side / 2,
  width: side,
  height: side,
});

/** Returns the point a `share` of the way along a line. @param {XY} start @param {XY} end */
export const between = (start, end, share = 0.5) =>
  start.map((from, n) => from + (end[n] - from) * share);

/** Returns small boxes along a line, for labels to keep off. @param {XY} start @param {XY} end */
export function boxesAlong(start, end) {
  const length = Math.min(60, Math.ceil(Math.hypot(end[0] - start[0], end[1] - start[1]) / 10));
  return Array.from({ length }, (_, n) => boxAround(between(start, end, n / length), 2));
}

/** @param {XY} point @param {Box} box */
export const distanceToBox = ([x, y], [left, top, right, bottom]) =>
  Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));

/** Returns the SVG path data of a line through some points. @param {XY[]} points */
export const pathThrough = (points) => (points.length ? `M${points.join("L")}` : "");
