/** A mark on a chart that follows a pointer, a finger or the arrow keys. */

import { svg } from "../shell/dom.js";

/**
 * @typedef {object} Movable
 * @property {string} id
 * @property {string} name
 * @property {(at: number[]) => object} moved The scene's new fields.
 * @property {number[][]} bounds Least and most, for x and for y.
 * @property {number} [step] What a position is rounded to.
 *
 * @typedef {import("./plot.js").Point & Movable} Handle
 */

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const STEP = 0.1;

/** The element for a handle. The plot keeps the element's `handle` up to date. */
export function createHandle(plot, scene, { mark }) {
  const moveTo = (point) => {
    const { bounds, step = STEP, moved, at } = element.handle;
    const next = point.map((value, axis) => {
      const [least, most] = bounds[axis];
      return Math.max(least, Math.min(most, +(step * Math.round(value / step)).toFixed(3)));
    });
    if (String(next) !== String(at)) scene.set(moved(next));
  };
  let held = null;
  const element = svg(
    "g",
    {
      class: "grip",
      tabindex: 0,
      role: "button",
      onpointerdown: (event) => {
        held = plot.under(event).map((value, axis) => element.handle.at[axis] - value);
        element.setPointerCapture(event.pointerId);
      },
      onpointermove: (event) => held && moveTo(plot.under(event).map((v, n) => v + held[n])),
      onkeydown: (event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        const stride = (element.handle.step ?? STEP) * (event.shiftKey ? 5 : 1);
        moveTo(element.handle.at.map((v, n) => v + stride * ARROWS[event.key][n]));
      },
    },
    svg("circle", { class: "reach" }),
    mark.shapes(),
  );
  element.addEventListener("lostpointercapture", () => (held = null));
  // Safari ignores touch-action inside an SVG.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  return element;
}
