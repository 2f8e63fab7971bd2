/** The plane with a grid that several lessons drag prototypes and a query over. */

import { t } from "../core/text.js";
import * as marks from "./marks.js";
import { andList } from "./numerals.js";
import { Plot, steps } from "./plot.js";
import { lessonClass } from "./scene.js";

export const CLASSES = [0, 1, 2].map((label) => lessonClass(label));

const REACH = [6, 4];
export const BOUNDS = REACH.map((reach) => [0.2 - reach, reach - 0.2]);

/** @template {object} S */
export class Plane extends Plot {
  /** @param {Controlled<S>} scene @param {(state: S) => Handle<NoInfer<S>>[]} handles */
  constructor(scene, handles) {
    super(scene.text(`${scene.name}.picture`), { margin: [8, 8, 8, 8] });
    this.handles(scene, (state) => handles(state).map((handle) => ({ ...handle, bounds: BOUNDS })));
  }

  /** Frames every place that a handle can reach, so that the plane holds still under a drag. */
  whole(beyond = 0) {
    const corners = [-1, 1].map((side) => REACH.map((reach) => side * (reach + beyond)));
    /** @param {number} axis */
    const lines = (axis) => steps(corners[0][axis], corners[1][axis]);
    return this.frame(corners).axes(lines(0), lines(1));
  }

  /** @param {XY[][]} cells */
  tinted(cells) {
    return cells.map((cell, n) => this.area([cell], "region", CLASSES[n]));
  }
}

/** @type {(state: {query: XY}) => Handle<{query: XY}>} */
export const queryHandle = ({ query }) => ({
  name: t("lesson.query"),
  at: query,
  mark: marks.query(),
  label: t("lesson.query"),
  moved: (at) => ({ query: at }),
});

/** @type {(state: {prototypes: XY[]}) => Handle<{prototypes: XY[]}>[]} */
export const prototypeHandles = ({ prototypes }) =>
  prototypes.map((at, n) => ({
    name: t("lesson.prototype", CLASSES[n]),
    at,
    mark: marks.prototype(CLASSES[n]),
    label: CLASSES[n].name,
    moved: (to) => ({ prototypes: prototypes.with(n, to) }),
  }));

/** Names some of the plane's classes, as "A and B". @param {number[]} labels */
export const named = (labels) => andList(labels.map((label) => CLASSES[label].name));
