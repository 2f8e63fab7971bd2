/** Writes each point's label beside it, clear of the other marks and labels. */

import { svg } from "../core/dom.js";
import { between, boxAround, clamp, distanceToBox, pathThrough } from "../core/plots/geometry.js";
import { LabelLayout } from "../core/plots/labels.js";
import { shapeAttributes } from "./marks.js";

const GAP = 2; // pixels between a mark and its label
const CLEARANCE = 5; // pixels that a label tries to keep from any other mark

/** @param {Point[]} points In pixels. @param {Box[]} avoided @param {XY} frame */
export function labelled(points, avoided, frame) {
  const boxes = points.flatMap(({ at, mark }) =>
    [0, CLEARANCE].map((by) => boxAround(at, mark.radius + by)),
  );
  const labels = new LabelLayout(frame, [...avoided, ...boxes]);
  return points.map((point) => {
    const { at, mark, faint, label } = point;
    if (!label) return null;
    const others = points.filter((other) => other !== point).map((other) => other.at);
    const attributes = { ...shapeAttributes(faint && "faint", mark.entry), "data-at": at };
    const text = labels.place([label], at, mark.radius + GAP, attributes, others);
    const box = labels.taken[labels.taken.length - 1];
    const isAmbiguous = others.some((other) => distanceToBox(other, box) < distanceToBox(at, box));
    return svg("g", isAmbiguous && leader(point, box), text);
  });
}

/** Draws a line from a mark to its label's box. @param {Point} point @param {Box} box */
function leader({ at, mark }, box) {
  const end = at.map((value, axis) => clamp(value, [box[axis], box[axis + 2]]));
  const start = between(at, end, (mark.radius - GAP) / distanceToBox(at, box));
  return svg("path", { d: pathThrough([start, end]), ...shapeAttributes("leader", mark.entry) });
}
