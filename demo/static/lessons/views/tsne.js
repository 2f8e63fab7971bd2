/** The lesson view that compares t-SNE and PCA with the true distances. */

import { html } from "../../core/dom.js";
import { percent } from "../../core/text.js";
import { action, choice, nextSeed, slider, toggle } from "../controls.js";
import * as marks from "../marks.js";
import { number, tick } from "../numerals.js";
import { Plot, ticks } from "../plot.js";
import { lessonClass } from "../scene.js";
import { table, tag } from "../table.js";

const VIEWS = /** @type {const} */ (["tsne", "pca"]);

/** @type {View<"tsne/views">} */
export function views(scene) {
  const plots = VIEWS.map(
    (view) => new Plot(scene.text(`${view}.picture`), { height: 230, margin: [0, 26, 0, 0] }),
  );
  const distanceAxis = new Plot(scene.text("ruler"), { height: 56, margin: [12, 28, 14, 30] });
  const legend = html("p.small.legend");
  const numbers = table();
  const sets = choice(scene, "points", ["letters", "uneven", "noise"]);
  scene.changed.listen(({ own }) => (sets.hidden = own));
  return {
    controls: [
      sets,
      slider(scene, "perplexity", [2, 3, 5, 10, 20, 30, 50]),
      action(scene, "reseed", ({ seed }) => ({ seed: nextSeed(seed) })),
      action(scene, "refocus", () => scene.shown && { focus: scene.shown.reply.another }),
      toggle(scene, "own"),
    ],
    picture: [
      legend,
      html("div.halves", plots[0].element, plots[1].element),
      distanceAxis.element,
      numbers.element,
    ],
    draw({ own, points: set }, reply) {
      const { labels, focus, neighbours } = reply;
      const { perplexity, shown, examples } = reply.printed;
      /** @param {number} label */
      const entryOf = (label) =>
        own ? scene.samples.classes[label] : lessonClass(label, scene.lesson.words[set][label]);
      legend.replaceChildren(...[...new Set(labels)].map(entryOf).map(tag));
      /** @param {XY[]} spots */
      const points = (spots) => [
        spots.map((at, n) => ({
          at,
          mark: marks.example(entryOf(labels[n]), 4.5),
          onclick: () => scene.set({ focus: n }),
        })),
        { at: spots[focus], mark: marks.query(entryOf(labels[focus])) },
      ];
      plots.forEach((plot, n) => {
        const { layout } = reply[VIEWS[n]];
        plot
          .frame(layout, { room: 14 })
          .axes([], [], { yTitle: scene.text(VIEWS[n], { perplexity }) });
        plot.draw(
          [
            plot.outline(),
            neighbours.map((other) => plot.line([layout[focus], layout[other]], "link")),
          ],
          points(layout),
        );
      });
      // The points are spread up and down only so that they can be seen.
      const strip = reply.true.map((distance, n) => [
        distance,
        n === focus ? 0.5 : (n * 0.618) % 1,
      ]);
      distanceAxis.frame([...strip, [0, 0], [0, 1]], { equal: false });
      distanceAxis.axes(ticks(distanceAxis.x), [], { xText: tick, yTitle: scene.text("ruler") });
      distanceAxis.draw([], points(strip));
      numbers.show(
        ["view", "kept", "order"].map((key) => scene.text(key)),
        VIEWS.map((view) => [
          scene.text(view, { perplexity }),
          percent(reply[view].kept),
          number(reply[view].order, 2),
        ]),
      );
      const capped = scene.most("perplexity") === +perplexity;
      return {
        variant: [!own && "builtIn", shown !== examples && "sampled", capped && "capped"],
        kept: percent(reply.tsne.kept),
      };
    },
  };
}
