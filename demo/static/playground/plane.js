/** The decision plane: the exact picture of this one decision. */

import { byTestId, svg } from "../shell/dom.js";
import { figures, t } from "../shell/text.js";
import { classAt, insight, insightChanged } from "./insight.js";
import { along, around, label, shortened } from "./labels.js";
import { inClass, markerPoints } from "./pictures.js";
import { work } from "./work.js";

const MARGIN = [40, 8];

let [chart, frame] = [null, [1, 1]];

export function startPlane() {
  chart = byTestId("plane");
  let shown = {};
  insightChanged.listen(() => {
    if (insight.answer !== shown.answer || work.looks !== shown.looks) render();
    shown = { answer: insight.answer, looks: work.looks };
  });
  new ResizeObserver(() => {
    frame = [chart.clientWidth, chart.clientHeight];
    render();
  }).observe(chart);
}

function render() {
  const { answer } = insight;
  chart.nextElementSibling.textContent = answer ? "" : t("plane.empty");
  chart.replaceChildren(...(answer ? drawing(answer) : []));
}

function drawing({ plane, task }) {
  // One scale for both axes, or the bisectors would not look like bisectors.
  const [left, bottom, right, top] = plane.view;
  const scale = Math.min(
    (frame[0] - 2 * MARGIN[0]) / (right - left),
    (frame[1] - 2 * MARGIN[1]) / (top - bottom),
  );
  const toScreen = ([x, y]) => [
    frame[0] / 2 + scale * (x - (left + right) / 2),
    frame[1] / 2 - scale * (y - (top + bottom) / 2),
  ];
  const through = (points) => points.length && `M${points.map(toScreen).join("L")}`;
  const [origin, query] = [toScreen([0, 0]), toScreen(plane.query)];
  const rivals = plane.rivals.map((rival) => ({
    ...rival,
    entry: classAt(task, rival.label),
    at: toScreen(rival.at),
  }));

  const regions = plane.regions.map(({ euclidean, cosine, corners }) => {
    const look =
      euclidean === cosine
        ? { class: "region", ...inClass(classAt(task, euclidean)) }
        : { class: "disputed" };
    return svg("path", { ...look, d: `${through(corners)}Z` });
  });
  const boundaries = Object.entries(plane.boundaries).map(([metric, line]) =>
    svg("path", { class: metric, d: through(line) || null }),
  );
  const shapes = rivals.flatMap(({ entry, at }) => [
    svg("path", { class: "ray", ...inClass(entry), d: `M${origin}L${at}` }),
    svg("polygon", {
      ...inClass(entry),
      points: markerPoints(entry, 9),
      transform: `translate(${at})`,
    }),
  ]);

  const taken = [
    ...[query, ...rivals.map((rival) => rival.at)].flatMap((at) => Array(3).fill(around(at, 10))),
    ...rivals.flatMap(({ at }) => along(at, origin)),
    [origin[0] - 2, 0, origin[0] + 2, frame[1]], // the cosine boundary
  ];
  const [distances, angles, lengths] = ["distance", "angle", "length"].map((m) =>
    figures(...rivals.map((rival) => rival[m])),
  );
  const names = rivals.map(({ entry, at }, n) => {
    const facts = [
      t("plane.distance", { distance: distances[n] }),
      t("plane.angle", { angle: angles[n] }),
      t("plane.length", { length: lengths[n] }),
    ];
    const others = [rivals[1 - n].at];
    return label([shortened(entry.name), ...facts], at, 13, taken, frame, inClass(entry), {
      others,
    });
  });
  const originShows = origin.every((value, axis) => value >= 0 && value <= frame[axis]);
  return [
    ...regions,
    ...boundaries,
    ...shapes,
    svg("circle", { class: "origin", cx: origin[0], cy: origin[1], r: 3 }),
    svg("circle", { class: "query", cx: query[0], cy: query[1], r: 6 }),
    ...names,
    label([t("plane.query")], query, 10, taken, frame, {}, { others: rivals.map(({ at }) => at) }),
    ...(originShows
      ? [label([t("plane.origin")], origin, 6, taken, frame, { class: "faint" })]
      : []),
  ];
}
