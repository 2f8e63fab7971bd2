/** What "Why?" is showing. Its views render from this. */

import { signal } from "../signals.js";

/** @type {Why} */
export const why = {
  open: false,
  erasing: false,
  metric: "euclidean",
  rival: null,
  evidence: null,
  current: false,
  problem: null,
};
export const whyChanged = signal();

/** @param {Partial<Why>} choices */
export function choose(choices) {
  Object.assign(why, choices);
  whyChanged.fire();
}

/** Returns a side's strongest mark, if it has one. @param {Side} side */
export const strongestMark = (side) => why.evidence?.marks.findLast((mark) => mark.side === side);

/** Returns SVG path data for a mark. @param {EvidenceMark} mark */
export const pathOfMark = ({ outlines }) => outlines.map((line) => `M${line.join(" ")}Z`).join("");
