import { METRICS } from "../../playground/verdicts.js";
import { html } from "../../shell/dom.js";
import { t } from "../../shell/text.js";
import { choice, ownToggle, toggle } from "../controls.js";
import { number, share } from "../numerals.js";
import { CLASSES, Plane, prototypeHandles, queryHandle } from "../plane.js";
import { caption, circle, ring, steps, symbol } from "../plot.js";
import { lessonClass } from "../scene.js";
import { markedIf, meter, table, tag } from "../table.js";

const DATA = ["quickdraw:test", "omniglot-vinyals:test", "grocery:test"];

const originLook = () => [circle(5, "origin"), caption(t("plane.origin"), 0, 20)];

export function regions(scene) {
  const origin = (at) => ({
    id: "origin",
    name: t("plane.origin"),
    at,
    look: originLook,
    moved: (to) => ({ origin: to }),
  });
  const plane = new Plane(scene, (state) => [
    ...prototypeHandles(state),
    ...(state.centre ? [] : [origin(state.origin)]),
    queryHandle(state),
  ]);
  const numbers = table();
  const legend = html(
    "p",
    { class: "small legend" },
    [...METRICS, "disputed"].map((kind) => html("span", { class: kind }, t(`plane.${kind}`))),
  );
  return {
    controls: [toggle(scene, "normalise"), toggle(scene, "centre")],
    picture: [plane.element, legend, numbers.element],
    draw({ prototypes, query, normalise, centre }, reply) {
      const { origin: zero, distances, winners, lengths } = reply;
      const placed = ([x, y]) => [x + zero[0], y + zero[1]];
      const unitCircle = steps(0, 6.3, 0.1).map((angle) =>
        placed([Math.cos(angle), Math.sin(angle)]),
      );
      plane
        .measure()
        .draw([
          reply.regions.map(({ euclidean, cosine, corners }) =>
            euclidean === cosine
              ? plane.area([corners.map(placed)], "region", CLASSES[cosine])
              : plane.area([corners.map(placed)], "disputed"),
          ),
          METRICS.map((metric) =>
            reply.borders[metric].map((ends) => plane.line(ends.map(placed), metric)),
          ),
          prototypes.map((at, n) => plane.line([zero, at], "ray", CLASSES[n])),
          plane.line([zero, query], "tie"),
          normalise && [
            plane.area([unitCircle], "edge"),
            reply.vectors.map((at, n) =>
              plane.place(placed(at), n < 3 ? symbol(CLASSES[n], 6) : ring(4)),
            ),
          ],
          centre && plane.place(zero, originLook()),
        ]);
      const marked = (metric, n) =>
        markedIf(n === winners[metric], number(distances[metric][n], 3));
      numbers.show(
        [t("lesson.class"), scene.say("length"), ...METRICS.map((metric) => t(`${metric}.title`))],
        CLASSES.map((entry, n) => [
          tag(entry),
          number(normalise ? 1 : lengths[n], 2),
          ...METRICS.map((m) => marked(m, n)),
        ]),
      );
      const { euclidean: near, cosine: aligned } = winners;
      return {
        variant: near === aligned ? "agree" : "differ",
        near: CLASSES[near].name,
        aligned: CLASSES[aligned].name,
        z: number(normalise ? 1 : lengths[3], 2),
        c: number(normalise ? 1 : lengths[aligned], 2),
        cosine: number(distances.cosine[aligned], 3),
        euclidean: number(distances.euclidean[aligned], 2),
      };
    },
  };
}

export function measured(scene) {
  const numbers = table();
  const published = [choice(scene, "data", DATA), choice(scene, "shot", [1, 5])];
  scene.changed.listen(({ own }) => published.forEach((control) => (control.hidden = own)));
  return {
    controls: [...published, ownToggle(scene)],
    picture: numbers.element,
    draw({ own }, { rows }) {
      const score = ({ accuracy, ci95 }, style) =>
        meter(
          lessonClass(style),
          accuracy,
          share(accuracy) + (ci95 ? ` ± ${number(100 * ci95)}` : ""),
        );
      numbers.show(
        [
          scene.say(own ? "leftOut" : "encoder"),
          ...METRICS.map((m) => t(`${m}.title`)),
          scene.say("differ"),
          scene.say("spread"),
        ],
        rows.map((row) => [
          own ? scene.say(row.name) : row.name,
          ...METRICS.map((metric, n) => score(row[metric], 5 + 2 * n)),
          share(row.disagreement),
          share(row.length_spread),
        ]),
      );
    },
  };
}
