import { html } from "../../shell/dom.js";
import { figure, percent, t } from "../../shell/text.js";
import { action, anotherIndex, choice, ownToggle, slider } from "../controls.js";
import { number, pair, precise } from "../numerals.js";
import { CLASSES, Plane, prototypeHandles, queryHandle } from "../plane.js";
import { steps } from "../plot.js";
import { meter, table, tag, thumbnail } from "../table.js";

const TEMPERATURES = steps(-2, 6, 0.25).map((power) => +(2 ** power).toPrecision(2));
const MOST_ROWS = 6;

const handles = (state) => [...prototypeHandles(state), queryHandle(state)];

export function softmax(scene) {
  const [plane, numbers] = [new Plane(scene, handles), table()];
  return {
    controls: [
      slider(scene, "temperature", TEMPERATURES),
      choice(scene, "truth", [0, 1, 2], (label) => CLASSES[label].name),
    ],
    picture: [plane.element, numbers.element],
    draw({ temperature, truth }, { distances, weights, probabilities, loss, bands }) {
      plane
        .measure()
        .draw(
          bands.map((levels, n) => levels.map((rings) => plane.area(rings, "region", CLASSES[n]))),
        );
      numbers.show(
        [t("lesson.class"), ...["squared", "weight", "probability"].map((key) => scene.say(key))],
        CLASSES.map((entry, n) => [
          tag(entry),
          number(distances[n], 2),
          precise(weights[n]),
          meter(entry, probabilities[n]),
        ]),
      );
      return {
        T: temperature,
        truth: CLASSES[truth].name,
        own: precise(weights[truth]),
        all: weights.map(precise).join(" + "),
        p: precise(probabilities[truth]),
        loss: number(loss, 2),
      };
    },
  };
}

export function scale(scene) {
  const query = html("div", { class: "asked" });
  const metrics = { euclidean: table(), cosine: table() };
  const fitted = (value) => scene.say(value ? (value < 1 ? "between" : "calibrated") : "paper");
  return {
    controls: [
      slider(scene, "fitted", steps(0, 1, 0.05), fitted),
      action(scene, "another", ({ example }) => ({ example: anotherIndex(example) })),
      ownToggle(scene),
    ],
    picture: [
      query,
      html(
        "div",
        { class: "halves" },
        Object.values(metrics).map((m) => m.element),
      ),
    ],
    draw(_state, reply) {
      const { classes, examples } = scene.cast;
      const example = examples[reply.example];
      const firsts = classes.map(
        (_, label) => examples.find((e) => e.label === label && e !== example) ?? example,
      );
      query.replaceChildren(
        thumbnail(example, classes),
        html("p", {}, scene.say("leftOut", classes[example.label])),
      );
      const live = {};
      for (const [metric, numbers] of Object.entries(metrics)) {
        const { distances, probabilities, temperature, order } = reply[metric];
        numbers.show(
          [t(`${metric}.title`), scene.say("distance"), `T = ${figure(temperature)}`],
          order
            .slice(0, MOST_ROWS)
            .map((n) => [
              html(
                "span",
                { class: "tag" },
                thumbnail(firsts[n], classes, { alt: "" }),
                tag(classes[n]),
              ),
              figure(distances[n]),
              meter(classes[n], probabilities[n]),
            ]),
        );
        live[`${metric}P`] = percent(probabilities[order[0]]);
        live[`${metric}T`] = figure(temperature);
        live[`${metric}Lead`] = `${figure(distances[order[1]])} − ${figure(distances[order[0]])}`;
        live[`${metric}Odds`] = figure(reply[metric].logOdds);
      }
      return live;
    },
  };
}

export function linear(scene) {
  const [plane, numbers] = [new Plane(scene, handles), table()];
  return {
    picture: [plane.element, numbers.element],
    draw({ prototypes, query }, { weights, biases, logits, byLayer, byDistance, cells }) {
      plane
        .measure()
        .draw([
          plane.tinted(cells),
          cells.map((cell) => plane.area([cell], "edge")),
          prototypes.map((at, n) => plane.line([[0, 0], at], "tie", CLASSES[n])),
        ]);
      numbers.show(
        [t("lesson.class"), "w", "b", "w·z + b", scene.say("byLayer"), scene.say("byDistance")],
        CLASSES.map((entry, n) => [
          tag(entry),
          pair(weights[n]),
          number(biases[n], 2),
          number(logits[n], 2),
          number(byLayer[n], 3),
          number(byDistance[n], 3),
        ]),
      );
      return {
        c: pair(prototypes[0]),
        w: pair(weights[0]),
        b: number(biases[0], 2),
        z: pair(query),
        logit: number(logits[0], 2),
      };
    },
  };
}
