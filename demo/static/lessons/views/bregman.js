/** Lesson views for Bregman divergences: the gap, the best centre, clustering and mixtures. */

import { rangesOf } from "../../core/plots/geometry.js";
import { t } from "../../core/text.js";
import { action, choice } from "../controls.js";
import * as marks from "../marks.js";
import { number, pair, tick } from "../numerals.js";
import { CLASSES } from "../plane.js";
import { Plot, steps, ticks } from "../plot.js";
import { table, tag } from "../table.js";

const BREGMAN = /** @type {const} */ (["euclidean", "kl", "itakura-saito"]);
const QUADRANT = { margin: [22, 10, 10, 30] };
const NUMBERED = { xText: tick, yText: tick };
const LEAST = 0.2; // two of the divergences take logarithms
const POSITIVE = [
  [LEAST, 9],
  [LEAST, 6],
];

/**
 * Frames every place that a point can be dragged to, and anything that lies beyond.
 * @param {Plot} plot @param {XY[]} beyond
 */
const frameQuadrant = (plot, ...beyond) =>
  plot.frame([[0, 0], [9.2, 6.2], ...beyond]).axes(steps(0, 9), steps(0, 6), NUMBERED);

/**
 * @param {Pick<AnyScene, "text">} scene @param {{points: XY[]}} state @param {Mark} mark
 * @returns {Handle<{points: XY[]}>[]}
 */
const pointHandles = (scene, { points }, mark) =>
  points.map((at, n) => ({
    name: scene.text("point", { number: n + 1 }),
    at,
    bounds: POSITIVE,
    mark,
    moved: (to) => ({ points: points.with(n, to) }),
  }));

/** @type {View<"bregman/gap">} */
export function gap(scene) {
  const plot = new Plot(scene.text("gap.picture"), { height: 300, margin: [34, 10, 10, 30] });
  plot.handles(scene, (state) =>
    /** @type {const} */ (["c", "z"]).map((key) => ({
      name: key,
      ...plot.alongBottom(state[key], [LEAST, 5]),
      mark: key === "z" ? marks.query() : marks.prototype(CLASSES[0], 9),
      label: key,
      moved: ([to]) => ({ [key]: to }),
    })),
  );
  return {
    controls: [choice(scene, "divergence", BREGMAN)],
    picture: plot.element,
    draw({ divergence, z, c }, { curve, tangent, atZ, atC, foot, printed }) {
      // The scale holds still until the gap is deeper than the bowl. Past that it shrinks more
      // slowly than the gap grows, so a wider gap is always drawn longer.
      const [, [low, high]] = rangesOf(curve);
      const floor = low - 1.05 * Math.max(high - low, atZ - foot);
      plot
        .frame([...curve, [0, floor]], { equal: false })
        .axes(steps(0, 5), ticks(plot.y), NUMBERED);
      const bar = [foot, atZ].map((y) => [z, y]);
      plot.draw(
        [
          plot.vertical(c, [floor, atC], "link"),
          plot.vertical(z, [floor, foot], "link"),
          plot.line(curve, "curve"),
          plot.line(tangent, "curve", CLASSES[0]),
          plot.line(bar, "curve gap", CLASSES[1]),
        ],
        [
          { at: [c, atC], mark: marks.reading(CLASSES[0]) },
          {
            at: [z, (foot + atZ) / 2],
            mark: marks.unmarked(CLASSES[1]),
            label: scene.text("gapIs", printed),
          },
        ],
        [curve, tangent, bar],
      );
      return { variant: divergence };
    },
  };
}

/** @type {View<"bregman/centre">} */
export function centre(scene) {
  const plot = new Plot(scene.text("centre.picture"), QUADRANT);
  plot.handles(scene, (state) => [
    ...pointHandles(scene, state, marks.example(CLASSES[0])),
    {
      name: scene.text("yours"),
      at: state.centre,
      bounds: POSITIVE,
      mark: marks.query(),
      label: scene.text("yours"),
      moved: (to) => ({ centre: to }),
    },
  ]);
  const numbers = table();
  return {
    controls: [choice(scene, "divergence", [...BREGMAN, "cosine", "l1"])],
    picture: [plot.element, numbers.element],
    draw({ divergence, points, centre: yours }, { mean, bottom, meanIsBest, bands, printed }) {
      frameQuadrant(plot, bottom);
      const ray = divergence === "cosine";
      plot.draw(
        [
          bands.map((rings) => plot.area(rings, "region", CLASSES[0])),
          points.map((at) => plot.line([at, yours], "tie")),
          ray && plot.line([[0, 0], bottom.map((value) => 100 * value)], "curve", CLASSES[1]),
        ],
        [
          { at: bottom, mark: marks.target(CLASSES[1]), label: scene.text("bottom") },
          { at: mean, mark: marks.prototype(CLASSES[0], 9), label: scene.text("mean") },
        ],
      );
      const headings = ["centre", "place", "total"].map((key) => scene.text(key));
      numbers.show(headings, [
        [scene.text("yours"), pair(yours, 2), printed.yours],
        [scene.text("mean"), pair(mean, 2), printed.atMean],
        [scene.text("bottom"), ray ? scene.text("ray") : pair(bottom, 2), printed.atBottom],
      ]);
      const isBregman = divergence !== "cosine" && divergence !== "l1";
      return { variant: isBregman ? "bregman" : meanIsBest ? "lucky" : divergence };
    },
  };
}

/** @type {View<"bregman/clusters">} */
export function clusters(scene) {
  const plot = new Plot(scene.text("clusters.picture"), QUADRANT);
  plot.handles(scene, (state) => pointHandles(scene, state, marks.unmarked()));
  const unsettled = () => scene.shown && !scene.shown.reply.settled;
  return {
    controls: [
      choice(scene, "divergence", BREGMAN),
      action(scene, "round", ({ rounds }) => rounds < 8 && unsettled() && { rounds: rounds + 1 }),
      action(scene, "given", ({ rounds }) => rounds && { rounds: 0 }),
    ],
    picture: plot.element,
    draw({ points, rounds }, { labels, means, totals, settled }) {
      frameQuadrant(plot).draw(
        points.map((at, n) => plot.line([at, means[labels[n]]], "tie", CLASSES[labels[n]])),
        [
          Object.entries(means).map(([label, at]) => ({
            at,
            mark: marks.prototype(CLASSES[+label]),
          })),
          points.map((at, n) => ({ at, mark: marks.example(CLASSES[labels[n]]) })),
        ],
      );
      return {
        variant: [!rounds && "given", settled ? "settled" : "moving"],
        totals: totals.map((total) => number(total, 2)).join(" → "),
      };
    },
  };
}

/** @type {View<"bregman/mixture">} */
export function mixture(scene) {
  const margin = [34, 28, 12, 30];
  const plot = new Plot(scene.text("mixture.picture"), { height: 210, margin });
  plot.handles(scene, ({ means, z, divergence }) => [
    ...means.map((mean, n) => ({
      name: CLASSES[n].name,
      ...plot.alongBottom(mean, [LEAST, 9]),
      mark: marks.prototype(CLASSES[n], 9),
      label: CLASSES[n].name,
      moved: (/** @type {XY} */ [to]) => ({ means: means.with(n, to) }),
    })),
    {
      name: "z",
      ...plot.alongBottom(z, [LEAST, 10]),
      mark: marks.query(),
      label: "z",
      moved: ([to]) => ({ z: to }),
      // A Poisson gives whole numbers only.
      ...(divergence === "kl" && { step: 1, at: [Math.round(z), 0] }),
    },
  ]);
  const numbers = table();
  return {
    controls: [choice(scene, "divergence", BREGMAN)],
    picture: [plot.element, numbers.element],
    draw({ divergence }, { z, counts, xs, curves, densities, printed }) {
      const lines = curves.map((heights) => xs.map((x, index) => [x, heights[index]]));
      const yTitle = scene.text(`family.${divergence}`);
      plot.frame([...lines.flat(), [0, 0], [0, 0.6]], { equal: false });
      plot.axes(steps(0, 10), ticks(plot.y, 5), { ...NUMBERED, yTitle });
      plot.draw(
        [
          plot.vertical(z, plot.y, "link"),
          lines.map((spots, n) => [
            plot.line(spots, counts ? "tie" : "curve", CLASSES[n]),
            counts && spots.map((at) => plot.line([at, at], "count", CLASSES[n])),
          ]),
        ],
        CLASSES.map((entry, n) => ({ at: [z, densities[n]], mark: marks.reading(entry) })),
      );
      numbers.show(
        [t("lesson.class"), "p(z | k)", scene.text("bayes"), "d(z, μ)", scene.text("softmax")],
        CLASSES.map((entry, n) => [
          tag(entry),
          ...["heights", "bayes", "divergences", "softmax"].map((column) => printed[column][n]),
        ]),
      );
      return { variant: divergence };
    },
  };
}
