/** The decision plane: the exact picture of this one decision. */

import { byTestId, setChildren, setText, svg } from "../dom.js";
import { classAttributes, markerAttributes } from "../pictures.js";
import { onResults, results } from "../results.js";
import { store } from "../store/store.js";
import { classesOf } from "../task.js";
import { formatPair, t } from "../text.js";
import { boxAround, boxesAlong, fitToFrame, pathThrough } from "./geometry.js";
import { LabelLayout, truncate } from "./labels.js";

const MARGIN = [40, 8];

export function startPlane() {
  const chart = byTestId("plane");
  let frame = [1, 1];
  const render = () => {
    setText(chart.nextElementSibling, results.answer ? "" : t("plane.empty"));
    setChildren(chart, results.answer && drawing(results.answer, frame));
  };
  onResults(() => [results.answer, store.appearance], render);
  new ResizeObserver(() => {
    frame = [chart.clientWidth, chart.clientHeight];
    render();
  }).observe(chart);
}

/** Formats what is measured of the two nearest classes. @param {Answer["plane"]} plane */
export function rivalMeasures({ rivals }) {
  const distance = formatPair(rivals.map((rival) => rival.distance));
  const angle = formatPair(rivals.map((rival) => rival.angle));
  const length = formatPair(rivals.map((rival) => rival.length));
  return rivals.map((_, n) => ({ distance: distance[n], angle: angle[n], length: length[n] }));
}

/** @param {Answer} answer @param {XY} frame */
function drawing({ plane, task }, frame) {
  const [left, bottom, right, top] = plane.view;
  const { toScreen } = fitToFrame([left, top, right, bottom], frame, MARGIN);
  const [origin, query, classes] = [toScreen([0, 0]), toScreen(plane.query), classesOf(task)];
  const rivals = plane.rivals.map(({ label }) => classes[label]);
  const places = plane.rivals.map(({ at }) => toScreen(at));

  const regions = plane.regions.map(({ euclidean, cosine, corners }) => {
    const d = `${pathThrough(corners.map(toScreen))}Z`;
    if (euclidean !== cosine) return svg("path.disputed", { d });
    return svg("path.region", { ...classAttributes(classes[euclidean]), d });
  });
  const boundaries = Object.entries(plane.boundaries).map(([metric, line]) =>
    svg("path", { class: metric, d: pathThrough(line.map(toScreen)) || null }),
  );
  const shapes = rivals.map((entry, n) => [
    svg("path.ray", { ...classAttributes(entry), d: pathThrough([origin, places[n]]) }),
    svg("polygon", { ...markerAttributes(entry, 9), transform: `translate(${places[n]})` }),
  ]);

  const labels = new LabelLayout(frame, [
    ...[query, ...places].flatMap((at) => Array(3).fill(boxAround(at, 10))),
    ...places.flatMap((at) => boxesAlong(at, origin)),
    [origin[0] - 2, 0, origin[0] + 2, frame[1]], // the cosine boundary
  ]);
  const names = rivalMeasures(plane).map((measures, n) => {
    const facts = Object.keys(measures).map((name) => t(`plane.${name}`, measures));
    const lines = [truncate(rivals[n].name), ...facts];
    return labels.place(lines, places[n], 13, classAttributes(rivals[n]), [places[1 - n]]);
  });
  const originShows = origin.every((value, axis) => value >= 0 && value <= frame[axis]);
  return [
    [regions, boundaries, shapes],
    svg("circle.origin", { cx: origin[0], cy: origin[1], r: 3 }),
    svg("circle.query", { cx: query[0], cy: query[1], r: 6 }),
    names,
    labels.place([t("plane.query")], query, 10, {}, places),
    originShows && labels.place([t("plane.origin")], origin, 6, { class: "faint" }),
  ];
}
