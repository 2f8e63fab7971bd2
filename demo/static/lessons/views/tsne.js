import { html, svg } from "../../shell/dom.js";
import { percent } from "../../shell/text.js";
import { action, anotherIndex, choice, nextSeed, ownToggle, slider } from "../controls.js";
import { number } from "../numerals.js";
import { caption, Plot, ring, steps, symbol } from "../plot.js";
import { lessonClass } from "../scene.js";
import { table } from "../table.js";

const VIEWS = ["tsne", "pca"];

export function views(scene) {
  const plots = VIEWS.map(
    (view) => new Plot(scene.say(`${view}.picture`), { height: () => 230, margin: [0, 20, 0, 0] }),
  );
  const ruler = new Plot(scene.say("ruler"), {
    y: [-1, 1],
    height: () => 56,
    margin: [8, 24, 12, 20],
  });
  const numbers = table();
  const sets = choice(scene, "points", ["letters", "uneven", "noise"]);
  scene.changed.listen(({ own }) => (sets.hidden = own));
  return {
    controls: [
      sets,
      slider(scene, "perplexity", [2, 3, 5, 10, 20, 30, 50]),
      action(scene, "reseed", ({ seed }) => ({ seed: nextSeed(seed) })),
      action(scene, "refocus", ({ focus }) => ({ focus: anotherIndex(focus) })),
      ownToggle(scene),
    ],
    picture: [
      html(
        "div",
        { class: "halves" },
        plots.map((plot) => plot.element),
      ),
      ruler.element,
      numbers.element,
    ],
    draw({ own }, reply) {
      const { labels, focus, neighbours, perplexity } = reply;
      const entries = labels.map((label) => (own ? scene.cast.classes[label] : lessonClass(label)));
      const points = (plot, spots) => [
        spots.map((at, n) =>
          plot.place(
            at,
            symbol(entries[n], 5),
            svg("circle", { class: "spot", r: 9, onclick: () => scene.set({ focus: n }) }),
          ),
        ),
        plot.place(spots[focus], ring(8), symbol(entries[focus], 5)),
      ];
      plots.forEach((plot, n) => {
        const { layout } = reply[VIEWS[n]];
        plot.frame(layout, 0.06);
        plot.draw(
          [
            svg("rect", { class: "frame", ...plot.box, rx: 6 }),
            neighbours.map((other) => plot.line([layout[focus], layout[other]], "link")),
            points(plot, layout),
          ],
          [caption(scene.say(VIEWS[n], { perplexity }), 0, 13, null, "start")],
        );
      });
      const farthest = Math.max(...reply.true);
      const by = [1, 2, 5, 10]
        .map((m) => m * 10 ** Math.floor(Math.log10(farthest / 6)))
        .find((step) => farthest / step <= 8);
      ruler.x = [0, 1.03 * farthest];
      ruler
        .measure()
        .axes(steps(0, farthest, by), [], { xText: String, yTitle: scene.say("ruler") });
      // Spread up and down only so that they can be seen.
      ruler.draw(
        [],
        points(
          ruler,
          reply.true.map((distance, n) => [
            distance,
            n === focus ? 0 : ((n * 0.618) % 1) * 1.6 - 0.8,
          ]),
        ),
      );
      numbers.show(
        ["view", "kept", "order"].map((key) => scene.say(key)),
        VIEWS.map((view) => [
          scene.say(view, { perplexity }),
          percent(reply[view].kept),
          number(reply[view].order, 2),
        ]),
      );
      return { perplexity, kept: percent(reply.tsne.kept), bits: number(reply.bits, 2) };
    },
  };
}
