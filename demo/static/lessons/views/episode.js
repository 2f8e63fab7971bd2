import { fill, html } from "../../shell/dom.js";
import { figure, t } from "../../shell/text.js";
import { action, choice, nextSeed, ownToggle, toggle } from "../controls.js";
import { number, precise } from "../numerals.js";
import { caption, circle, Plot, ring, steps as range, symbol } from "../plot.js";
import { markedIf, meter, table, tag, thumbnail } from "../table.js";

const [CLASSES, EXAMPLES, EMBED, MEANS, DISTANCES, LOSS] = range(0, 5);
const MOST_IN_ROW = 8;

export function steps(scene) {
  const lines = range(0, LOSS).map((step) =>
    html("button", { onclick: () => scene.set({ step }) }, scene.say(`line.${step}`)),
  );
  scene.changed.listen(({ step }) =>
    lines.forEach((line, n) => fill(line, { "aria-current": n === step && "step" })),
  );
  const shrunk = html("p", { class: "small" });
  const pool = html("div", { class: "pool" });
  const plot = new Plot(scene.say("steps.picture"), { height: () => 230 });
  const numbers = table();
  return {
    controls: [
      action(scene, "next", ({ step }) => step < LOSS && { step: step + 1 }),
      action(scene, "again", ({ seed }) => ({ seed: nextSeed(seed) })),
      choice(scene, "way", [2, 3, 4, 5]),
      choice(scene, "shot", [1, 2, 3]),
      toggle(scene, "slip"),
      ownToggle(scene),
    ],
    picture: [
      shrunk,
      html(
        "ol",
        { class: "algorithm" },
        lines.map((line) => html("li", {}, line)),
      ),
      html("div", { class: "halves" }, pool, plot.element),
      numbers.element,
    ],
    draw(asked, reply) {
      const state = { ...asked, ...reply.shape };
      const { step, shot, way, slip } = state;
      shrunk.textContent = way < asked.way || shot < asked.shot ? scene.say("shrunk", state) : "";
      showPool(scene, pool, state, reply);
      plot.element.style.display = step < EMBED ? "none" : "";
      if (step >= EMBED) drawShadow(scene, plot, state, reply);
      numbers.element.hidden = step < DISTANCES;
      showQueries(scene, numbers, state, reply);
      return {
        variant: step,
        way,
        shot,
        dimensions: reply.dimensions,
        divisor: slip ? way : shot,
        factor: number(reply.factor, 2),
        T: figure(reply.temperature),
        loss: precise(reply.loss),
        trueLoss: precise(reply.trueLoss),
      };
    },
  };
}

function showPool(scene, pool, { step, shot }, { chosen, classes: picked }) {
  const { classes, examples } = scene.cast;
  const rows = (step < EMBED ? classes.map((_, label) => label) : picked).map((label) => {
    const drawn = chosen[picked.indexOf(label)] ?? [];
    const others = examples.flatMap((e, n) => (e.label === label && !drawn.includes(n) ? [n] : []));
    const shown =
      step < EMBED ? [...drawn, ...others].slice(0, MOST_IN_ROW).sort((a, b) => a - b) : drawn;
    const role = (n) =>
      !drawn.includes(n) ? "unused" : drawn.indexOf(n) < shot ? "support" : "query";
    const tiles = shown.map((n) => {
      const known = step > CLASSES && drawn.length;
      return html(
        "span",
        {
          "data-role": known && role(n),
          "data-mark": known && role(n) !== "unused" && scene.say(role(n)),
        },
        thumbnail(examples[n], classes),
      );
    });
    return html("div", { "data-role": !drawn.length && "unused" }, tag(classes[label]), tiles);
  });
  pool.replaceChildren(...rows);
  pool.classList.toggle("whole", step <= EXAMPLES);
}

function drawShadow(scene, plot, { step, shot, slip }, { classes, shadows, means, prototypes }) {
  plot.frame([...shadows.flat(), [0, 0]], 0.14);
  const entries = classes.map((label) => scene.cast.classes[label]);
  plot.draw([
    plot.place([0, 0], circle(3, "origin"), caption(t("plane.origin"), 0, 16)),
    entries.map((entry, n) => [
      step >= MEANS && [
        shadows[n].slice(0, shot).map((at) => plot.line([at, means[n]], "tie", entry)),
        slip && plot.line([means[n], prototypes[n]], "link"),
        plot.place(prototypes[n], symbol(entry, 11)),
      ],
      shadows[n].map((at, index) =>
        plot.place(at, index < shot ? symbol(entry, 6, "hollow") : [ring(7), symbol(entry, 4)]),
      ),
    ]),
  ]);
}

function showQueries(scene, numbers, { step, shot }, reply) {
  const { classes, examples } = scene.cast;
  const entries = reply.classes.map((label) => classes[label]);
  numbers.show(
    [
      t("lesson.query"),
      ...entries.map(tag),
      scene.say("right"),
      ...(step === LOSS ? ["−log p"] : []),
    ],
    entries.map((entry, n) => [
      thumbnail(examples[reply.chosen[n][shot]], classes),
      ...reply.distances[n].map((d, k) => markedIf(k === reply.winners[n], figure(d))),
      meter(entry, reply.probabilities[n][n]),
      ...(step === LOSS ? [precise(reply.losses[n])] : []),
    ]),
  );
}
