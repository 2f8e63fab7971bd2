/** Lesson views for the two metrics: their regions, uneven shots, and their measured accuracy. */

import { html, setChildren } from "../../core/dom.js";
import { METRICS } from "../../core/setup.js";
import { metricTitle, t } from "../../core/text.js";
import { choice, slider, toggle } from "../controls.js";
import * as marks from "../marks.js";
import { andList, number, share } from "../numerals.js";
import { CLASSES, named, Plane, prototypeHandles, queryHandle } from "../plane.js";
import { steps } from "../plot.js";
import { lessonClass } from "../scene.js";
import { markedIf, meter, table, tag, thumbnail } from "../table.js";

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

/** @type {View<"metrics/uneven">} */
export function uneven(scene) {
  const { classes, examples } = scene.samples;
  const [asked, shown, numbers] = [html("div.asked"), html("div.pool"), table()];
  return {
    controls: [slider(scene, "trees", steps(1, 7)), choice(scene, "query", ["bush", "tree"])],
    picture: [asked, shown, numbers.element],
    draw(_, { query, examples: used, winners, printed }) {
      const truth = examples[query].label;
      const caption = scene.text("asked", classes[truth]);
      setChildren(asked, [thumbnail(examples[query], classes), html("p", caption)]);
      /** @param {number} label */
      const members = (label) =>
        used
          .filter((n) => examples[n].label === label)
          .map((n) => html("span", thumbnail(examples[n], classes)));
      setChildren(
        shown,
        classes.map((entry, label) => html("div", tag(entry), members(label))),
      );
      const columns = ["cosine", "euclidean", "noise", "evened"];
      numbers.show(
        [t("lesson.class"), ...columns.map((name) => scene.text(`column.${name}`))],
        classes.map((entry, n) => [
          html("span", { style: "white-space:nowrap" }, tag(entry)), // the headings wrap instead
          ...columns.map((name) => markedIf(winners[name]?.includes(n), printed[name][n])),
        ]),
      );
      const [near, aligned, evened] = [winners.euclidean[0], winners.cosine[0], winners.evened[0]];
      const right = METRICS.find((metric) => winners[metric][0] === truth);
      return {
        variant: near === aligned ? "agree" : ["differ", right, evened === aligned && "mended"],
        near: classes[near].name,
        aligned: classes[aligned].name,
      };
    },
  };
}

/** @type {View<"metrics/newcomer">} */
export function newcomer(scene) {
  const numbers = table();
  return {
    controls: choice(scene, "few", [1, 2, 4, 8]),
    picture: numbers.element,
    draw({ few }, reply) {
      numbers.show(
        [scene.text("queriesOf"), ...METRICS.map(metricTitle), scene.text("differ")],
        /** @type {const} */ (["small", "large"]).map((size) => [
          scene.text(size, { few }),
          ...METRICS.map((metric, n) => score({ accuracy: reply[size][metric] }, n)),
          share(reply[size].split),
        ]),
      );
      return {
        variant: few < 8 ? "uneven" : "even",
        euclidean: share(reply.small.euclidean),
        cosine: share(reply.small.cosine),
      };
    },
  };
}

/**
 * Shows an accuracy in the colour of metric `n`.
 * @param {import("../../core/api").Accuracy} measured @param {number} n
 */
const score = ({ accuracy, ci95 }, n) =>
  meter(lessonClass(5 + 2 * n), accuracy, [
    share(accuracy),
    ci95 && html("span.small", `± ${number(100 * ci95)}`),
  ]);

/** @type {View<"metrics/measured">} */
export function measured(scene) {
  const numbers = table();
  const published = [choice(scene, "data", DATA), choice(scene, "shot", [1, 5])];
  scene.changed.listen(({ own }) => published.forEach((control) => (control.hidden = own)));
  return {
    controls: [...published, toggle(scene, "own")],
    picture: numbers.element,
    draw({ own }, { rows }) {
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
          ...METRICS.map((metric, n) => score(row[metric], n)),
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
