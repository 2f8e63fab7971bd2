import { html, svg } from "../../shell/dom.js";
import { choice } from "../controls.js";
import { number, signed } from "../numerals.js";
import { caption, note, Plot, ring, steps, symbol } from "../plot.js";
import { lessonClass } from "../scene.js";
import { tag } from "../table.js";

const FACTORS = ["metric", "way", "shot", "method", "learn_temperature"];
const ROW = 54;

export function arms(scene) {
  const count = () => scene.shown.reply.pairs.length;
  const plot = new Plot(scene.say("arms.picture"), {
    x: [35, 94],
    height: () => ROW * count(),
    margin: [26, 2, 12, 36],
  });
  const sources = {
    ours: lessonClass(0, scene.say("ours")),
    paper: lessonClass(1, scene.say("paper")),
  };
  const legend = html("p", { class: "small legend" });
  plot.handles(scene, ({ pair }) => [
    {
      id: "pair",
      name: scene.say("cursor"),
      at: [33.5, -(pair % count())],
      step: 1,
      bounds: [
        [33.5, 33.5],
        [1 - count(), 0],
      ],
      look: () => [ring(8)],
      moved: ([, row]) => ({ pair: -row }),
    },
  ]);
  const word = (factor, value) => scene.say(`${factor}.${value}`);
  const setting = ({ same }) =>
    Object.entries(same)
      .filter(([, value]) => value)
      .map(([factor, value]) => word(factor, value))
      .join(", ");
  const arrow = (entry, [before, after], height) => {
    const [from, to] = [before, after].map((accuracy) => [100 * accuracy, height]);
    const side = after < before ? -1 : 1;
    return [
      plot.line([from, to], "curve", entry),
      plot.place(from, symbol(entry, 4.5, "hollow")),
      plot.place(
        to,
        symbol(entry, 5.5),
        caption(signed(100 * (after - before)), 9 * side, 4, entry, side > 0 ? "start" : "end"),
      ),
    ];
  };
  return {
    controls: [choice(scene, "factor", FACTORS, undefined, () => ({ pair: 0 }))],
    picture: [legend, plot.element],
    draw({ factor }, { pairs, pair, values, episodes }) {
      const [from, to] = values.map((value) => word(factor, value));
      legend.replaceChildren(...Object.values(sources).map(tag), scene.say("key", { from, to }));
      plot.y = [0.5 - pairs.length, 0.5];
      plot.measure().axes(steps(40, 90, 10), [], {
        xText: (value) => `${value}%`,
        xTitle: scene.say("accuracy"),
      });
      plot.draw(
        pairs.map((row, n) => [
          svg("rect", {
            class: n === pair ? "strip chosen" : "strip",
            x: 0,
            y: plot.at([0, 0.5 - n])[1],
            width: "100%",
            height: ROW,
            onclick: () => scene.set({ pair: n }),
          }),
          plot.place([35, 0.2 - n], note(setting(row), 6, 0, "start")),
          arrow(sources.ours, row.ours, -0.02 - n),
          row.paper && arrow(sources.paper, row.paper, -0.3 - n),
        ]),
      );
      const { ours, intervals, paper, gain, paperGain } = pairs[pair];
      const points = (value) => number(100 * value, 2);
      return {
        variant: factor,
        setting: setting(pairs[pair]),
        episodes,
        before: points(ours[0]),
        after: points(ours[1]),
        gain: signed(100 * gain, 2),
        interval: points(Math.max(...intervals)),
        paper: paper
          ? `${points(paper[1])} − ${points(paper[0])} = ${signed(100 * paperGain, 2)}`
          : scene.say("untried"),
      };
    },
  };
}
