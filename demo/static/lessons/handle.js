/** A mark on a chart that follows a pointer, a finger or the arrow keys. */

import { onDrag, svg } from "../core/dom.js";
import { clamp } from "../core/plots/geometry.js";

/** @type {Record<string, XY>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const STEP = 0.1;

/**
 * Builds a handle's element. `current` gives the handle as it is now. @template {object} S
 * @param {import("./plot.js").Plot} plot @param {Controlled<S>} scene
 * @param {() => Handle<S>} current
 */
export function createHandle(plot, scene, current) {
  /** @param {XY} point */
  const moveTo = (point) => {
    const { bounds = [plot.x, plot.y], step = STEP, moved, at } = current();
    const next = point.map((v, axis) =>
      clamp(+(step * Math.round(v / step)).toFixed(3), bounds[axis]),
    );
    if (String(next) !== String(at)) scene.set(moved(next));
  };
  const element = svg("g.grip", { tabindex: 0, role: "button" }, svg("circle.reach"));
  element.append(...current().mark.shapes());
  element.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const stride = (current().step ?? STEP) * (event.shiftKey ? 5 : 1);
    moveTo(current().at.map((value, axis) => value + stride * ARROWS[event.key][axis]));
  };
  onDrag(element, (press) => {
    const offset = plot.under(press).map((value, axis) => current().at[axis] - value);
    return (move) => moveTo(plot.under(move).map((value, axis) => value + offset[axis]));
  });
  return element;
}
