/** The lesson view of one training episode, step by step. */

import { fill, html } from "../../core/dom.js";
import { percent, t } from "../../core/text.js";
import { action, choice, nextSeed, toggle } from "../controls.js";
import * as marks from "../marks.js";
import { Plot } from "../plot.js";
import { markedIf, table, tag, thumbnail } from "../table.js";

const STEPS = [0, 1, 2, 3, 4, 5];
const [CLASSES, EXAMPLES, EMBED, MEANS, DISTANCES, LOSS] = STEPS;
const MOST_IN_ROW = 5;

/** @typedef {Scenes["episode/steps"]["state"]} State */
/** @typedef {Scenes["episode/steps"]["reply"]} StepsReply */

/** @type {View<"episode/steps">} */
export function steps(scene) {
  const lines = STEPS.map((step) =>
    html("button", { onclick: () => scene.set({ step }) }, scene.text(`line.${step}`)),
  );
  scene.changed.listen(({ step }) =>
    lines.forEach((line, n) => fill(line, { "aria-current": n === step && "step" })),
  );
  const shrunk = html("p.small");
  const pool = html("div.pool");
  const plot = new Plot(scene.text("steps.picture"), { height: 230 });
  const numbers = table();
  const items = lines.map((line) => html("li", line));
  return {
    controls: [
      action(scene, "next", ({ step }) => step < LOSS && { step: step + 1 }),
      action(scene, "again", ({ seed }) => ({ seed: nextSeed(seed) })),
      choice(scene, "way", [2, 3, 4, 5]),
      choice(scene, "shot", [1, 2, 3]),
      toggle(scene, "slip"),
      toggle(scene, "own"),
    ],
    picture: [
      shrunk,
      html("ol.algorithm", items),
      html("div.halves", pool, plot.element),
      numbers.element,
    ],
    draw(asked, reply) {
      const [way, shot] = [reply.chosen.length, reply.chosen[0].length - 1];
      const state = { ...asked, way, shot };
      const { step, slip } = state;
      shrunk.textContent = way < asked.way || shot < asked.shot ? scene.text("shrunk", state) : "";
      showPool(scene, pool, state, reply);
      plot.element.style.display = step < EMBED ? "none" : "";
      if (step >= EMBED) drawProjection(scene, plot, state, reply);
      numbers.element.hidden = step < DISTANCES;
      showQueries(scene, numbers, state, reply);
      const slipped = slip ? (way === shot ? "harmless" : "slipped") : "right";
      return {
        variant: [step, step === MEANS && slipped, step === LOSS && slip && way !== shot && "cost"],
        divisor: slip ? way : shot,
      };
    },
  };
}

/**
 * @param {SceneOf<"episode/steps">} scene @param {Element} pool @param {State} state
 * @param {StepsReply} reply
 */
function showPool(scene, pool, { step, shot }, { chosen, classes: picked }) {
  const { classes, examples } = scene.samples;
  const rows = (step < EMBED ? classes.map((_, label) => label) : picked).map((label) => {
    const drawn = chosen[picked.indexOf(label)] ?? [];
    const others = examples.flatMap((e, n) => (e.label === label && !drawn.includes(n) ? [n] : []));
    const shown =
      step < EMBED ? [...drawn, ...others].slice(0, MOST_IN_ROW).sort((a, b) => a - b) : drawn;
    /** @param {number} n */
    const role = (n) =>
      !drawn.includes(n) ? "unused" : drawn.indexOf(n) < shot ? "support" : "query";
    const tiles = shown.map((n) => {
      const known = step > CLASSES && drawn.length > 0;
      return html(
        "span",
        {
          "data-role": known && role(n),
          "data-mark": known && role(n) !== "unused" && scene.text(role(n)),
        },
        thumbnail(examples[n], classes),
      );
    });
    const unseen = step < EMBED ? drawn.length + others.length - shown.length : 0;
    const more = unseen > 0 && html("small", `+${unseen}`);
    return html(
      "div",
      { "data-role": !drawn.length && "unused" },
      tag(classes[label]),
      tiles,
      more,
    );
  });
  pool.replaceChildren(...rows);
  pool.classList.toggle("whole", step <= EXAMPLES);
}

/**
 * @param {SceneOf<"episode/steps">} scene @param {Plot} plot @param {State} state
 * @param {StepsReply} reply
 */
function drawProjection(
  scene,
  plot,
  { step, shot, slip },
  { classes, projections, means, prototypes },
) {
  plot.frame([...projections.flat(), ...prototypes, [0, 0]], { room: 18 });
  const entries = classes.map((label) => scene.samples.classes[label]);
  const averaged = step >= MEANS ? entries : [];
  plot.draw(
    [
      plot.outline(),
      averaged.map((entry, n) => [
        projections[n].slice(0, shot).map((at) => plot.line([at, means[n]], "tie", entry)),
        slip && plot.line([means[n], prototypes[n]], "link"),
      ]),
    ],
    [
      { at: [0, 0], mark: marks.origin(), label: t("plane.origin") },
      averaged.map((entry, n) => ({ at: prototypes[n], mark: marks.prototype(entry) })),
      entries.map((entry, n) =>
        projections[n].map((at, index) => ({
          at,
          mark: index < shot ? marks.example(entry, 5) : marks.query(entry),
        })),
      ),
    ],
  );
}

/**
 * Shows queries across and prototypes down, so that long names take up one column only.
 * @param {SceneOf<"episode/steps">} scene @param {ReturnType<typeof table>} numbers
 * @param {State} state @param {StepsReply} reply
 */
function showQueries(scene, numbers, { step, shot }, reply) {
  const { classes, examples } = scene.samples;
  const { chosen, distances, winners, probabilities, printed } = reply;
  /** @param {number} label @param {number} k */
  const distancesTo = (label, k) => [
    tag(classes[label]),
    ...distances.map((row, query) => markedIf(winners[query].includes(k), row[k])),
  ];
  numbers.show(
    [scene.text("queries"), ...chosen.map((drawn) => thumbnail(examples[drawn[shot]], classes))],
    [
      ...reply.classes.map(distancesTo),
      [scene.text("right"), ...probabilities.map((row, query) => percent(row[query]))],
      ...(step === LOSS ? [["−log p", ...printed.losses]] : []),
    ],
  );
}
