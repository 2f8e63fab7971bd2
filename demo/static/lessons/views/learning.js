/** The lesson view that trains a small encoder live, and compares runs. */

import { html, svg } from "../../core/dom.js";
import { showError } from "../../core/page/notices.js";
import { classAttributes, thumbnailOf } from "../../core/pictures.js";
import { square } from "../../core/plots/geometry.js";
import { METRICS } from "../../core/setup.js";
import { pause, SingleFlight } from "../../core/signals.js";
import { metricTitle } from "../../core/text.js";
import { action, button, choice, follow, nextSeed, setEnabled } from "../controls.js";
import * as marks from "../marks.js";
import { number, percentTick, share } from "../numerals.js";
import { Plot, steps, ticks } from "../plot.js";
import {
  curveOf,
  episodesOf,
  fetchEarlierRuns,
  isSame,
  keepCurve,
  runsOn,
  switchedTo,
} from "../runs.js";
import { lessonClass } from "../scene.js";
import { markedIf, table, tag } from "../table.js";

/** @import {Training} from "../../core/api" */

const PACE = 110; // milliseconds a turn at least, or it would be over before it was seen
const TILE = 24;

/** @type {View<"learning/training">} */
export function training(scene) {
  const { episodes: most, stride, compared, mostRuns } = scene.data;
  const map = new Plot(scene.text("map"), { height: 270 });
  const chart = new Plot(scene.text("curves"), { height: 196, margin: [44, 28, 14, 46] });
  const numbers = table();
  const earlierRuns = new SingleFlight(() => fetchEarlierRuns(scene, showRuns).catch(showError));
  const tiles = scene.samples.examples.map(({ label, picture }) =>
    tile(picture, scene.samples.classes[label]),
  );

  /** Returns the same settings with a seed that is not yet on the chart. @param {Training} state */
  function freshRun(state) {
    let { seed } = state;
    do seed = nextSeed(seed);
    while (episodesOf(state, { ...state, seed }));
    return switchedTo(state, { seed });
  }
  /** @param {Training} state */
  const startable = (state) => (state.episodes < most ? state : { ...state, ...freshRun(state) });
  /** @param {Training} state */
  const isFull = (state) => !state.episodes && runsOn(state).length > mostRuns;

  let running = false;
  const start = button("", () => run(!running), { class: "primary" });
  follow(scene, (state) => setEnabled(start, running || !isFull(startable(state))));
  const turns = new SingleFlight(async () => {
    while (running && !scene.lifetime.aborted) {
      const { state } = scene;
      if (state.episodes >= most || isFull(state) || document.hidden || scene.problem) run(false);
      else await Promise.all([pause(PACE), scene.set({ episodes: state.episodes + stride })]);
    }
  });
  /** @param {boolean} on */
  function run(on) {
    if (on) scene.set(startable(scene.state));
    running = on;
    start.textContent = scene.text(on ? "pause" : "start");
    if (on) turns.request();
  }
  run(false);
  // A link or a check can name a run that is well under way, which takes the server some turns.
  scene.answered.listen(() => {
    const { shown, problem } = scene;
    if (!problem && shown && shown.reply.done < shown.state.episodes) scene.set({});
  });
  /** @param {Partial<Training>} change */
  const switchTo = (change) => switchedTo(scene.state, change);

  function showRuns() {
    if (!scene.shown) return;
    const { state } = scene.shown;
    const runs = runsOn(state).map((run, n) => ({
      entry: lessonClass(n + 5, scene.text("run", { ...run, metric: metricTitle(run.metric) })),
      spots: curveOf(run).map(([episodes, accuracy]) => [episodes, 100 * accuracy]),
      current: isSame(run, state),
    }));
    const drawn = runs.filter(({ spots }) => spots.length);
    chart.frame([[0, 20], [most, 100], ...drawn.flatMap(({ spots }) => spots)], { equal: false });
    chart.axes(steps(0, most, compared), ticks(chart.y, 5), {
      xText: String,
      yText: percentTick,
      xTitle: scene.text("episodes"),
      yTitle: scene.text("accuracy"),
    });
    chart.draw(
      drawn.map(({ entry, spots }) => chart.line(spots, "curve", entry)),
      drawn.map(({ entry, spots }) => ({
        at: spots[spots.length - 1],
        mark: marks.reading(entry),
      })),
    );
    /** @param {XY} [spot] */
    const score = (spot) => (spot ? share(spot[1] / 100) : "–");
    numbers.show(
      ["runs", "episodes", "before", "compared", "now"].map((key) => scene.text(key, { compared })),
      runs.map(({ entry, spots, current }) => [
        markedIf(current, tag(entry)),
        String(spots.at(-1)?.[0] ?? "–"),
        ...[spots[0], spots[compared / stride], spots.at(-1)].map(score),
      ]),
    );
  }

  return {
    controls: [
      start,
      action(scene, "afresh", freshRun),
      choice(scene, "way", [2, 5, 20], String, (way) => switchTo({ way })),
      choice(scene, "shot", [1, 5], String, (shot) => switchTo({ shot })),
      choice(scene, "metric", METRICS, metricTitle, (metric) => switchTo({ metric })),
    ],
    picture: [html("div.halves", map.element, chart.element), numbers.element],
    onReset: () => run(false),
    /** Adds the prediction's runs to the visitor's, and shortens none. */
    demonstrate({ episodes, runs: _none, ...settings }) {
      run(false);
      const change = switchTo(settings);
      return scene.set({ ...change, episodes: Math.max(change.episodes, episodes) });
    },
    draw(state, { done, accuracies, loss, projection }) {
      map.frame(projection, { room: TILE * 0.8 });
      map.draw(
        [map.outline()],
        tiles.map((mark, n) => ({ id: `tile-${n}`, at: projection[n], mark })),
      );
      keepCurve(state, accuracies);
      earlierRuns.request();
      showRuns();
      return {
        variant: [done ? "trained" : "untrained", isFull(startable(state)) && "full"],
        done,
        stride,
        loss: done && number(loss ?? 0, 2),
        accuracy: share(accuracies[accuracies.length - 1][1]),
      };
    },
  };
}

/** @param {Partial<Picture>} picture @param {ClassInfo} entry @returns {Mark} */
function tile(picture, entry) {
  const box = square([0, 0], TILE);
  const corner = `translate(${TILE / 2},${-TILE / 2})`;
  const shapes = () => [
    svg("rect", { ...box, rx: 4, ...classAttributes(entry) }),
    svg("image", { ...box, href: thumbnailOf(picture) }),
    svg("g", { transform: corner }, marks.prototype(entry, 4).shapes()),
  ];
  return { radius: TILE / 2, shapes };
}
