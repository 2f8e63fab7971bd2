/** Lesson views for the two metrics: their regions on a plane, and their measured accuracy. */

import { html } from "../../core/dom.js";
import { METRICS } from "../../core/setup.js";
import { metricTitle, t } from "../../core/text.js";
import { choice, toggle } from "../controls.js";
import * as marks from "../marks.js";
import { andList, number, share } from "../numerals.js";
import { CLASSES, named, Plane, prototypeHandles, queryHandle } from "../plane.js";
import { steps } from "../plot.js";
import { lessonClass } from "../scene.js";
import { markedIf, meter, table, tag } from "../table.js";

const DATA = /** @type {const} */ (["quickdraw:test", "omniglot-vinyals:test", "grocery:test"]);

/** @type {View<"metrics/regions">} */
export function regions(scene) {
  /** @param {XY} at */
  const origin = (at) => ({ at, mark: marks.origin(), label: t("plane.origin") });
  /** @type {(state: {origin: XY}) => Handle<{origin: XY}>} */
  const originHandle = (state) => ({
    ...origin(state.origin),
    name: t("plane.origin"),
    moved: (to) => ({ origin: to }),
  });
  const plane = new Plane(scene, (state) => [
    ...prototypeHandles(state),
    ...(state.centre ? [] : [originHandle(state)]),
    queryHandle(state),
  ]);
  const numbers = table();
  const legend = html(
    "p.small.legend",
    [...METRICS, "disputed"].map((name) => html(`span.${name}`, t(`plane.${name}`))),
  );
  return {
    controls: [toggle(scene, "normalise"), toggle(scene, "centre")],
    picture: [plane.element, legend, numbers.element],
    draw({ prototypes, query, normalise, centre }, reply) {
      const { origin: zero, winners, lengths, printed } = reply;
      /** @param {XY} point */
      const placed = ([x, y]) => [x + zero[0], y + zero[1]];
      const unitCircle = steps(0, 6.3, 0.1).map((angle) =>
        placed([Math.cos(angle), Math.sin(angle)]),
      );
      // The unit circle can reach one square past the plane.
      plane.whole(normalise ? 1 : 0).draw(
        [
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
          normalise && plane.area([unitCircle], "edge"),
        ],
        [
          normalise &&
            reply.vectors.map((at, n) => ({
              at: placed(at),
              mark: n < 3 ? marks.prototype(CLASSES[n], 6) : marks.query(null, 4),
            })),
          centre && origin(zero),
        ],
      );
      numbers.show(
        [t("lesson.class"), scene.text("length"), ...METRICS.map(metricTitle)],
        CLASSES.map((entry, n) => [
          tag(entry),
          printed.lengths[n],
          ...METRICS.map((metric) => markedIf(winners[metric].includes(n), printed[metric][n])),
        ]),
      );
      const lost = [0, 1, 2].filter((n) => !lengths[n]);
      return {
        variant: lengths[3] ? [agreement(winners), lost.length && "lost"] : "undirected",
        near: named(winners.euclidean),
        aligned: named(winners.cosine),
        lost: named(lost),
        worked: CLASSES[winners.cosine[0]].name,
      };
    },
  };
}

/** @param {Record<string, number[]>} winners */
function agreement({ euclidean, cosine }) {
  if (euclidean.length + cosine.length > 2) return "tie";
  return euclidean[0] === cosine[0] ? "agree" : "differ";
}

/** @type {View<"metrics/measured">} */
export function measured(scene) {
  const numbers = table();
  const published = [choice(scene, "data", DATA), choice(scene, "shot", [1, 5])];
  scene.changed.listen(({ own }) => published.forEach((control) => (control.hidden = own)));
  return {
    controls: [...published, toggle(scene, "own")],
    picture: numbers.element,
    draw({ own }, { rows }) {
      /** @param {import("../../core/api").Accuracy} score @param {number} style */
      const score = ({ accuracy, ci95 }, style) =>
        meter(lessonClass(style), accuracy, [
          share(accuracy),
          ci95 && html("span.small", `± ${number(100 * ci95)}`),
        ]);
      /** @param {{name: string}} row */
      const name = (row) => scene.text(`row.${row.name}`);
      numbers.show(
        [
          scene.text(own ? "leftOut" : "encoder"),
          ...METRICS.map(metricTitle),
          scene.text("differ"),
          scene.text(own ? "ownSpread" : "spread"),
        ],
        rows.map((row) => [
          name(row),
          ...METRICS.map((metric, n) => score(row[metric], 5 + 2 * n)),
          share(row.disagreement),
          share(row.length_spread),
        ]),
      );
      const rates = rows.map((row) => row.disagreement);
      const [most, least] = [Math.max(...rates), Math.min(...rates)].map(share);
      /** @param {string} rate */
      const rowsAt = (rate) =>
        andList(
          rows
            .filter((row) => share(row.disagreement) === rate)
            .map((row) => scene.text("quoted", { name: name(row) })),
        );
      return {
        variant: [own ? "own" : "recorded", most === least ? "even" : "uneven"],
        most,
        least,
        mostRows: rowsAt(most),
        leastRows: rowsAt(least),
      };
    },
  };
}
