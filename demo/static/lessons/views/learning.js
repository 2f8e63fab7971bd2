import { inClass, thumbnailOf } from "../../playground/pictures.js";
import { METRICS } from "../../playground/verdicts.js";
import { html, pause, svg } from "../../shell/dom.js";
import { t } from "../../shell/text.js";
import { choice, nextSeed } from "../controls.js";
import { number, share } from "../numerals.js";
import { Plot, steps, symbol } from "../plot.js";
import { lessonClass } from "../scene.js";
import { table, tag } from "../table.js";

const PACE = 110; // milliseconds a turn at least, or it would be over before it was seen
const MOST_RUNS = 6;
const TILE = 24;

export function training(scene) {
  const map = new Plot(scene.say("map"), { height: () => 270 });
  const chart = new Plot(scene.say("curves"), {
    y: [20, 100],
    height: () => 206,
    margin: [38, 26, 14, 38],
  });
  const numbers = table();
  const runs = new Map();
  let [running, looping] = [false, false];

  const button = html("button", { class: "primary", onclick: () => run(!running) });
  async function run(on) {
    if (on && scene.state.episodes >= scene.shown?.reply.most) afresh();
    running = on;
    button.textContent = scene.say(on ? "pause" : "start");
    if (looping) return;
    looping = true;
    while (running && !scene.leaving.aborted) {
      const paced = pause(PACE);
      const { most = 1, stride = 0 } = scene.shown?.reply ?? {};
      if (scene.state.episodes >= most || document.hidden || scene.problem) run(false);
      else await Promise.all([paced, scene.set({ episodes: scene.state.episodes + stride })]);
    }
    looping = false;
  }
  run(false);
  const afresh = () => scene.set({ episodes: 0, seed: nextSeed(scene.state.seed) });
  scene.onReset = () => (run(false), runs.clear());
  // A link or a check can name a run that is well under way, which takes the server some turns.
  scene.answered.listen(() => {
    if (!scene.problem && scene.shown.reply.done < scene.shown.state.episodes) scene.set({});
  });
  const restart = () => ({ episodes: 0 });
  const gliders = scene.cast.examples.map(({ label, picture }) =>
    map.glider(tile(picture, scene.cast.classes[label])),
  );

  return {
    controls: [
      button,
      html("button", { onclick: afresh }, scene.say("afresh")),
      choice(scene, "way", [2, 5, 20], String, restart),
      choice(scene, "shot", [1, 5], String, restart),
      choice(scene, "metric", METRICS, (metric) => t(`${metric}.title`), restart),
    ],
    picture: [html("div", { class: "halves" }, map.element, chart.element), numbers.element],
    draw({ way, shot, metric, seed }, { done, most, accuracies, loss, shadow }) {
      map.frame(shadow, 0.08);
      gliders.forEach((glideTo, n) => glideTo(shadow[n]));

      const name = scene.say("run", { way, shot, metric: t(`${metric}.title`), seed });
      for (const [other, { accuracies: past }] of runs)
        if (past.length < 2 && other !== name) runs.delete(other);
      if (!runs.has(name) && runs.size >= MOST_RUNS) runs.delete(runs.keys().next().value);
      const free = steps(0, MOST_RUNS).find((n) =>
        [...runs.values()].every(({ entry }) => entry.style !== n + 5),
      );
      runs.set(name, { entry: runs.get(name)?.entry ?? lessonClass(free + 5, name), accuracies });

      chart.x = [0, most];
      chart.measure().axes(steps(0, most, 100), steps(20, 100, 20), {
        yText: (value) => `${value}%`,
        xTitle: scene.say("episodes"),
        yTitle: scene.say("accuracy"),
      });
      const curves = [...runs.values()].map(({ entry, accuracies: scores }) => ({
        entry,
        spots: scores.map(([episodes, accuracy]) => [episodes, 100 * accuracy]),
      }));
      chart.draw(
        curves.map(({ entry, spots }) => chart.line(spots, "curve", entry)),
        curves.map(({ entry, spots }) => chart.place(spots.at(-1), symbol(entry, 6))),
      );
      numbers.show(
        ["runs", "episodes", "before", "now"].map((key) => scene.say(key)),
        [...runs.values()].map(({ entry, accuracies: scores }) => [
          tag(entry),
          String(scores.at(-1)[0]),
          share(scores[0][1]),
          share(scores.at(-1)[1]),
        ]),
      );
      return {
        done,
        loss: loss === null ? scene.say("unknown") : number(loss, 2),
        accuracy: share(accuracies.at(-1)[1]),
      };
    },
  };
}

function tile(picture, entry) {
  const box = { x: -TILE / 2, y: -TILE / 2, width: TILE, height: TILE };
  return svg(
    "g",
    inClass(entry),
    svg("rect", { ...box, rx: 4 }),
    svg("image", { ...box, href: thumbnailOf(picture) }),
    svg("g", { transform: `translate(${TILE / 2},${-TILE / 2})` }, symbol(entry, 4)),
  );
}
