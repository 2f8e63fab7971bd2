import { t } from "../../shell/text.js";
import { action, choice } from "../controls.js";
import { number, pair, precise } from "../numerals.js";
import { CLASSES } from "../plane.js";
import { caption, circle, Plot, ring, steps, symbol } from "../plot.js";
import { table, tag } from "../table.js";

const BREGMAN = ["euclidean", "kl", "itakura-saito"];
const HEIGHTS = { euclidean: [-4, 26, 5], kl: [-4, 4, 2], "itakura-saito": [-3, 2.5, 1] };
const QUADRANT = { x: [0, 9.2], y: [0, 6.2], margin: [20, 4, 4, 20] };
const LEAST = 0.2; // two of the divergences take logarithms
const POSITIVE = [
  [LEAST, 9],
  [LEAST, 6],
];

const pointHandles = (scene, { points }, look) =>
  points.map((at, n) => ({
    id: `point-${n}`,
    name: scene.say("point", { number: n + 1 }),
    at,
    bounds: POSITIVE,
    look,
    moved: (to) => ({ points: points.with(n, to) }),
  }));

export function gap(scene) {
  const margin = [30, 12, 10, 36];
  const plot = new Plot(scene.say("gap.picture"), {
    x: [0, 5.3],
    height: (w) => Math.max(240, w / 2),
    margin,
  });
  plot.handles(scene, (state) =>
    ["c", "z"].map((key) => ({
      id: key,
      name: key,
      ...plot.alongBottom(state[key], [LEAST, 5]),
      look: () => [key === "z" ? ring() : symbol(CLASSES[0], 9), caption(key, 0, 34)],
      moved: ([to]) => ({ [key]: to }),
    })),
  );
  return {
    controls: [choice(scene, "divergence", BREGMAN)],
    picture: plot.element,
    draw({ divergence, z, c }, { curve, tangent, atZ, atC, slope, foot, gap: height, swapped }) {
      const [low, high, by] = HEIGHTS[divergence];
      plot.y = [low, high];
      plot.measure().axes(steps(0, 5), steps(by * Math.ceil(low / by), high, by));
      const middle = [z, (atZ + Math.max(foot, low)) / 2];
      const label = scene.say("gapIs", { gap: number(height, 2) });
      const [offset, anchor] = z > 4 ? [-9, "end"] : [9, "start"];
      plot.draw(
        [
          plot.vertical(c, [low, atC], "link"),
          plot.vertical(z, [low, foot], "link"),
          plot.line(curve, "curve"),
          plot.line(tangent, "curve", CLASSES[0]),
          plot.vertical(z, [foot, atZ], "curve thick", CLASSES[1]),
          plot.place([c, atC], symbol(CLASSES[0], 6)),
        ],
        [plot.place(middle, caption(label, offset, 4, CLASSES[1], anchor))],
      );
      const bracketed = (value) => (value < 0 ? `(${number(value, 2)})` : number(value, 2));
      return {
        variant: divergence,
        atZ: number(atZ, 2),
        atC: bracketed(atC),
        step: bracketed(z - c),
        slope: bracketed(slope),
        gap: number(height, 2),
        swapped: number(swapped, 2),
      };
    },
  };
}

export function centre(scene) {
  const plot = new Plot(scene.say("centre.picture"), QUADRANT);
  plot.handles(scene, (state) => [
    ...pointHandles(scene, state, () => [circle(6, "dot")]),
    {
      id: "centre",
      name: scene.say("yours"),
      at: state.centre,
      bounds: POSITIVE,
      look: () => [ring(), caption(scene.say("yours"), 0, -14)],
      moved: (to) => ({ centre: to }),
    },
  ]);
  const numbers = table();
  return {
    controls: [choice(scene, "divergence", [...BREGMAN, "cosine", "l1"])],
    picture: [plot.element, numbers.element],
    draw({ divergence, points, centre: yours }, { mean, bottom, totals, meanIsBest, bands }) {
      plot.measure().axes(steps(0, 9), steps(0, 6));
      const ray = divergence === "cosine";
      plot.draw([
        bands.map((rings) => plot.area(rings, "region", CLASSES[0])),
        points.map((at) => plot.line([at, yours], "tie")),
        ray && plot.line([[0, 0], bottom.map((value) => 100 * value)], "curve", CLASSES[1]),
        plot.place(
          bottom,
          circle(13, "hollow", CLASSES[1]),
          caption(scene.say("bottom"), 0, -18, CLASSES[1]),
        ),
        plot.place(mean, symbol(CLASSES[0], 8), caption(scene.say("mean"), 0, 27, CLASSES[0])),
      ]);
      const rows = [
        ["yours", pair(yours, 2)],
        ["mean", pair(mean, 2)],
        ["bottom", ray ? scene.say("ray") : pair(bottom, 2)],
      ];
      numbers.show(
        ["centre", "place", "total"].map((key) => scene.say(key)),
        rows.map(([key, place], n) => [scene.say(key), place, number(totals[n], 3)]),
      );
      return {
        variant: BREGMAN.includes(divergence) ? "bregman" : meanIsBest ? "lucky" : divergence,
        yours: number(totals[0], 3),
        atMean: number(totals[1], 3),
        atBottom: number(totals[2], 3),
      };
    },
  };
}

export function clusters(scene) {
  const plot = new Plot(scene.say("clusters.picture"), QUADRANT);
  plot.handles(scene, (state) => pointHandles(scene, state, () => []));
  const unsettled = () => scene.shown && !scene.shown.reply.settled;
  return {
    controls: [
      choice(scene, "divergence", BREGMAN),
      action(scene, "round", ({ rounds }) => rounds < 8 && unsettled() && { rounds: rounds + 1 }),
      action(scene, "given", ({ rounds }) => rounds && { rounds: 0 }),
    ],
    picture: plot.element,
    draw({ points, rounds }, { labels, means, totals, settled }) {
      plot.measure().axes(steps(0, 9), steps(0, 6));
      plot.draw([
        points.map((at, n) => plot.line([at, means[labels[n]]], "tie", CLASSES[labels[n]])),
        Object.entries(means).map(([label, at]) => plot.place(at, symbol(CLASSES[label], 12))),
        points.map((at, n) => plot.place(at, symbol(CLASSES[labels[n]], 7, "hollow"))),
      ]);
      return {
        variant: rounds ? (settled ? "settled" : "moving") : "given",
        totals: totals.map((total) => number(total, 2)).join(" → "),
      };
    },
  };
}

export function mixture(scene) {
  const margin = [34, 26, 10, 36];
  const plot = new Plot(scene.say("mixture.picture"), {
    x: [0, 10.2],
    y: [0, 0.62],
    height: () => 210,
    margin,
  });
  plot.handles(scene, ({ means, z, divergence }) => [
    ...means.map((mean, n) => ({
      id: CLASSES[n].name,
      name: CLASSES[n].name,
      ...plot.alongBottom(mean, [LEAST, 9]),
      look: () => [symbol(CLASSES[n], 9), caption(CLASSES[n].name, 0, 34, CLASSES[n])],
      moved: ([to]) => ({ means: means.with(n, to) }),
    })),
    {
      id: "z",
      name: "z",
      ...plot.alongBottom(z, [LEAST, 10]),
      look: () => [ring(), caption("z", 0, -12)],
      moved: ([to]) => ({ z: to }),
      // A Poisson gives whole numbers only.
      ...(divergence === "kl" && { step: 1, at: [Math.round(z), 0] }),
    },
  ]);
  const numbers = table();
  return {
    controls: [choice(scene, "divergence", BREGMAN)],
    picture: [plot.element, numbers.element],
    draw(
      { divergence },
      { z, counts, xs, curves, densities, divergences, shared, bayes, softmax },
    ) {
      const yTitle = scene.say(`family.${divergence}`);
      plot.measure().axes(steps(0, 10), steps(0, 0.6, 0.2), { yText: number, yTitle });
      plot.draw([
        plot.vertical(z, [0, 1], "link"),
        curves.map((heights, n) => {
          const spots = xs.map((x, index) => [x, heights[index]]);
          return [
            plot.line(spots, counts ? "tie" : "curve", CLASSES[n]),
            counts && spots.map((at) => plot.place(at, symbol(CLASSES[n], 4))),
            plot.place([z, densities[n]], symbol(CLASSES[n], 7)),
          ];
        }),
      ]);
      numbers.show(
        [t("lesson.class"), "p(z | k)", scene.say("bayes"), "d(z, μ)", scene.say("softmax")],
        CLASSES.map((entry, n) => [
          tag(entry),
          precise(densities[n]),
          number(bayes[n], 4),
          number(divergences[n], 3),
          number(softmax[n], 4),
        ]),
      );
      return {
        variant: divergence,
        density: precise(densities[0]),
        d: number(divergences[0], 3),
        shared: precise(shared[0]),
      };
    },
  };
}
