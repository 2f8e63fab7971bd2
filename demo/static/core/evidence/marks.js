/** Draws the evidence over the pad: plain for the winner, and striped for the rival. */

import { byTestId, fill, find, setChildren, svg } from "../dom.js";
import { classAttributes } from "../pictures.js";
import { classesOf } from "../task.js";
import { padView } from "../views/pad.js";
import { pathOfMark, why, whyChanged } from "./state.js";

const STRIPE_PIXELS = 6;

const layer = svg("svg", { id: "marks", "data-testid": "marks", "aria-hidden": "true" });

export function startMarks() {
  find("#pad-picture").after(layer);
  whyChanged.listen(render);
  new ResizeObserver(render).observe(byTestId("pad"));
}

function render() {
  const { evidence, current } = why;
  layer.classList.toggle("outdated", !current);
  if (!evidence) return layer.replaceChildren();
  if (!current) return; // the pad's view may now be another picture's
  const { x, y, scale } = padView(evidence.canvas?.size);
  const { clientWidth, clientHeight } = byTestId("pad");
  const [width, height] = [clientWidth / scale, clientHeight / scale];
  const styleOf = (/** @type {Side} */ side) =>
    classAttributes(classesOf(evidence.task)[evidence[side]]);
  const stripes = svg(
    "pattern",
    {
      ...styleOf("rival"),
      id: "stripes",
      width: 1,
      height: 1,
      patternUnits: "userSpaceOnUse",
      patternTransform: `rotate(45) scale(${STRIPE_PIXELS / scale})`,
    },
    svg("rect", { width: 0.3, height: 1 }),
  );
  const marks = evidence.marks.map((mark) =>
    svg(
      `g.${mark.side}-mark.${mark.strong ? "strong" : "weak"}`,
      styleOf(mark.side),
      svg("path.casing", { d: pathOfMark(mark) }),
      svg("path", { d: pathOfMark(mark) }),
    ),
  );
  layer.classList.toggle("on-file", Boolean(evidence.canvas));
  fill(layer, { viewBox: [x - width / 2, y - height / 2, width, height].join(" ") });
  setChildren(layer, stripes, marks);
}
