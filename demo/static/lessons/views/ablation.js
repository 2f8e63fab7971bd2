/** Lesson views for the ablation: what one change to training gains, here and in the paper. */

import { html, svg } from "../../core/dom.js";
import { choice } from "../controls.js";
import * as marks from "../marks.js";
import { commaList, percentTick, signed } from "../numerals.js";
import { Plot, ticks } from "../plot.js";
import { lessonClass } from "../scene.js";
import { tag } from "../table.js";

const FACTORS = /** @type {const} */ (["metric", "way", "shot", "method", "learn_temperature"]);
const ROW = 60;
const BEYOND = [3, 8]; // points of accuracy on either side, for the gains that are written there

/** @type {View<"ablation/arms">} */
export function arms(scene) {
  const count = () => scene.shown?.reply.pairs.length ?? 1;
  const plot = new Plot(scene.text("arms.picture"), { margin: [10, 2, 12, 46] });
  const sources = {
    ours: lessonClass(0, scene.text("ours")),
    paper: lessonClass(1, scene.text("paper")),
  };
  const legend = html("p.small.legend");
  plot.handles(scene, ({ pair }) => [
    {
      name: scene.text("cursor"),
      at: [plot.x[0], -(pair % count())],
      step: 1,
      bounds: [
        [plot.x[0], plot.x[0]],
        [1 - count(), 0],
      ],
      mark: marks.knob(),
      moved: ([, row]) => ({ pair: -row }),
    },
  ]);
  /** @param {string} factor @param {unknown} value */
  const word = (factor, value) => scene.text(`${factor}.${value}`);
  /** @param {Scenes["ablation/arms"]["reply"]["pairs"][number]} pair */
  const setting = ({ same }) =>
    commaList(
      Object.entries(same)
        .filter(([, value]) => value)
        .map(([factor, value]) => word(factor, value)),
    );
  /** @param {ClassInfo} entry @param {number[]} accuracies @param {number} height */
  const arrow = (entry, [before, after], height) => {
    const [from, to] = [before, after].map((accuracy) => [100 * accuracy, height]);
    const side = after < before ? -1 : 1;
    const gain = signed(100 * (after - before));
    return {
      layers: [
        plot.line([from, to], "curve", entry),
        plot.text(to, gain, [9 * side, 4], side > 0 ? "start" : "end", entry),
      ],
      points: [
        { at: from, mark: marks.reading(entry, "hollow") },
        { at: to, mark: marks.reading(entry) },
      ],
    };
  };
  return {
    controls: [choice(scene, "factor", FACTORS, undefined, (factor) => ({ factor, pair: 0 }))],
    picture: [legend, plot.element],
    draw({ factor }, { pairs, pair, values, scores, printed }) {
      const [from, to] = values.map((value) => word(factor, value));
      legend.replaceChildren(...Object.values(sources).map(tag), scene.text("key", { from, to }));
      const corners = [
        [100 * Math.min(...scores) - BEYOND[0], 0.5 - pairs.length],
        [100 * Math.max(...scores) + BEYOND[1], 0.5],
      ];
      plot.height = ROW * pairs.length;
      plot.frame(corners, { equal: false });
      plot.axes(ticks(plot.x), [], { xText: percentTick, xTitle: scene.text("accuracy") });
      const arrows = pairs.flatMap((row, n) => [
        arrow(sources.ours, row.ours, -0.03 - n),
        ...(row.paper ? [arrow(sources.paper, row.paper, -0.31 - n)] : []),
      ]);
      plot.draw(
        [
          pairs.map((row, n) => [
            svg("rect", {
              class: n === pair ? "strip chosen" : "strip",
              x: 0,
              y: plot.at([0, 0.5 - n])[1],
              width: "100%",
              height: ROW,
              onclick: () => scene.set({ pair: n }),
            }),
            plot.text([plot.x[0], 0.22 - n], setting(row), [16, 0], "start"),
          ]),
          arrows.map(({ layers }) => layers),
        ],
        arrows.map(({ points }) => points),
      );
      return {
        variant: factor,
        setting: setting(pairs[pair]),
        paper: printed.paper ?? scene.text("untried"),
      };
    },
  };
}
