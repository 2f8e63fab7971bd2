/** Lesson views for probabilities: the softmax, its temperature, and the linear layer. */

import { html } from "../../core/dom.js";
import { METRICS } from "../../core/setup.js";
import { metricTitle, percent, t } from "../../core/text.js";
import { action, choice, slider, toggle } from "../controls.js";
import { chance, number, pair } from "../numerals.js";
import { CLASSES, Plane, prototypeHandles, queryHandle } from "../plane.js";
import { steps } from "../plot.js";
import { meter, table, tag, thumbnail } from "../table.js";

const TEMPERATURES = steps(-2, 6, 0.25).map((power) => +(2 ** power).toPrecision(2));
const MOST_ROWS = 6;

/** @param {{prototypes: XY[], query: XY}} state */
const handles = (state) => [...prototypeHandles(state), queryHandle(state)];

/** @type {View<"probability/softmax">} */
export function softmax(scene) {
  const [plane, numbers] = [new Plane(scene, handles), table()];
  return {
    controls: [
      slider(scene, "temperature", TEMPERATURES),
      choice(scene, "truth", [0, 1, 2], (label) => CLASSES[label].name),
    ],
    picture: [plane.element, numbers.element],
    draw({ temperature, truth }, { probabilities, bands, printed }) {
      plane
        .whole()
        .draw(
          bands.map((levels, n) => levels.map((rings) => plane.area(rings, "region", CLASSES[n]))),
        );
      numbers.show(
        [t("lesson.class"), ...["squared", "weight", "probability"].map((key) => scene.text(key))],
        CLASSES.map((entry, n) => [
          tag(entry),
          printed.distances[n],
          printed.weights[n],
          meter(entry, probabilities[n], chance(probabilities[n])),
        ]),
      );
      return { T: temperature, truth: CLASSES[truth].name };
    },
  };
}

/** @type {View<"probability/scale">} */
export function scale(scene) {
  const query = html("div.asked");
  const tables = METRICS.map(table);
  const halves = html("div.halves", tables[0].element, tables[1].element);
  /** @param {number} value */
  const fitted = (value) => scene.text(value ? (value < 1 ? "between" : "calibrated") : "paper");
  return {
    controls: [
      slider(scene, "fitted", steps(0, 1, 0.05), fitted),
      action(scene, "another", () => scene.shown && { example: scene.shown.reply.another }),
      toggle(scene, "own"),
    ],
    picture: [query, halves],
    draw({ fitted: share, own }, reply) {
      halves.classList.toggle("stacked", own); // a visitor's names need the whole width
      const { classes, examples } = scene.samples;
      const example = examples[reply.example];
      const firsts = classes.map(
        (_, label) => examples.find((e) => e.label === label && e !== example) ?? example,
      );
      query.replaceChildren(
        thumbnail(example, classes),
        html("p", scene.text("leftOut", classes[example.label])),
      );
      const [euclideanP, cosineP] = METRICS.map((metric, column) => {
        const { distances, probabilities, order } = reply[metric];
        const rows = order.map((label, n) => [
          html("span.tag", thumbnail(firsts[label], classes, { alt: "" }), tag(classes[label])),
          distances[n],
          meter(classes[label], probabilities[n]),
        ]);
        // The farthest classes share a row, so that the column still adds up.
        const rest = rows.length > MOST_ROWS ? probabilities.slice(MOST_ROWS - 1) : [];
        const others = [
          scene.text("others", { count: rest.length }),
          "",
          percent(rest.reduce((sum, p) => sum + p, 0)),
        ];
        tables[column].show(
          [
            metricTitle(metric),
            scene.text("distance"),
            scene.text("at", { T: reply.printed[`${metric}T`] }),
          ],
          rest.length ? [...rows.slice(0, MOST_ROWS - 1), others] : rows,
        );
        return percent(probabilities[0]);
      });
      const variant = share ? (share < 1 ? "between" : "fitted") : "paper";
      return { euclideanP, cosineP, variant };
    },
  };
}

/** @type {View<"probability/linear">} */
export function linear(scene) {
  const [plane, numbers] = [new Plane(scene, handles), table()];
  return {
    picture: [plane.element, numbers.element],
    draw({ prototypes, query }, { weights, biases, logits, byLayer, byDistance, cells }) {
      plane
        .whole()
        .draw([
          plane.tinted(cells),
          cells.map((cell) => plane.area([cell], "edge")),
          prototypes.map((at, n) => plane.line([[0, 0], at], "tie", CLASSES[n])),
        ]);
      numbers.show(
        [t("lesson.class"), "w", "b", "w·z + b", scene.text("byLayer"), scene.text("byDistance")],
        CLASSES.map((entry, n) => [
          tag(entry),
          pair(weights[n]),
          number(biases[n], 2),
          number(logits[n], 2),
          number(byLayer[n], 3),
          number(byDistance[n], 3),
        ]),
      );
      return { c: pair(prototypes[0]), w: pair(weights[0]), z: pair(query) };
    },
  };
}
