/** The t-SNE map. Examples stay put while the query moves among them. */

import { byTestId, fill, find, findInput, reconcile, setChildren, setText, svg } from "../dom.js";
import { classAttributes, markerAttributes, thumbnailOf } from "../pictures.js";
import { onResults, refreshMap, results, resultsChanged } from "../results.js";
import { placeOnPad, setSetting } from "../store/actions.js";
import { store } from "../store/store.js";
import { classesOf, usableExamples } from "../task.js";
import { formatPair, t } from "../text.js";
import { between, boxAround, fitToFrame, pathThrough, square } from "./geometry.js";
import { LabelLayout, truncate } from "./labels.js";

const PROTOTYPE_RADIUS = 9;
const QUERY_RADIUS = 16;
const DOT_RADIUS = 3.5;
const MOST_GLIDING = 60; // more thumbnails than this are too slow to animate

const chart = byTestId("map");
const slider = findInput("#perplexity");
const layers = Object.fromEntries(
  ["ties", "tiles", "links", "query", "prototypes", "names", "distances"].map((name) => [
    name,
    svg("g", { class: name }),
  ]),
);
const [leader, queryImage] = [svg("path"), svg("image", square([0, 0], 22))];
const queryTile = svg("g", svg("circle", { r: QUERY_RADIUS }), queryImage);
let frame = [1, 1];
/** What the query is drawn among. @type {ReturnType<typeof renderExamples> | undefined} */
let layout;

export const mapAspect = () => chart.clientWidth / chart.clientHeight;

export function startMap() {
  chart.append(...Object.values(layers));
  layers.query.append(leader, svg("circle.dot", { r: DOT_RADIUS }), queryTile);
  slider.oninput = () => setSetting("perplexity", slider.valueAsNumber);
  find("#perplexity-auto").onclick = () => setSetting("perplexity", null);
  resultsChanged.listen(() => setText(chart.nextElementSibling, results.map ? "" : whyEmpty()));
  onResults(
    () => [results.map, store.appearance],
    () => (layout = renderExamples()),
  );
  onResults(() => [layout, results.answer], renderQuery);
  new ResizeObserver(() => {
    frame = [chart.clientWidth, chart.clientHeight];
    layout = renderExamples();
    renderQuery();
    if (results.map && Math.abs(Math.log(mapAspect() / results.map.aspect)) > 0.2) refreshMap();
  }).observe(chart);
}

function whyEmpty() {
  if (usableExamples().classes.length < 2) return t("map.empty");
  return results.problem ? t("map.problem", results) : t("map.waiting");
}

/** @param {SVGElement} node @param {XY} point */
const moveTo = (node, [x, y]) => (node.style.transform = `translate(${x}px, ${y}px)`);

function renderExamples() {
  const { map } = results;
  renderPerplexity();
  const { scale, toScreen } = fitToFrame(map?.view ?? [0, 0, 1, 1], frame);
  const side = Math.min(64, scale * (map?.side ?? 0));
  const classes = map
    ? classesOf(map.task).map((entry, n) => ({ ...entry, at: toScreen(map.prototypes[n]) }))
    : [];
  const examples = map?.task.examples.map((e, n) => ({ ...e, at: toScreen(map.tiles[n]) })) ?? [];
  chart.classList.toggle("crowded", examples.length > MOST_GLIDING);

  const createTie = () => svg("path");
  reconcile(layers.ties, examples, createTie, (tie, { at, label }) =>
    fill(tie, { ...classAttributes(classes[label]), d: pathThrough([at, classes[label].at]) }),
  );
  reconcile(layers.tiles, examples, createTile, (tile, { at, label }) => {
    // Tiles are not moved by a transform, as the browser would revisit each one at every frame.
    const [border, image, tooltip] = fill(tile, classAttributes(classes[label])).children;
    fill(border, { ...square(at, side), rx: side / 7 });
    fill(image, square(at, 0.88 * side));
    setText(tooltip, t("map.example", classes[label]));
  });
  const createMarker = () => svg("polygon", svg("title"));
  reconcile(layers.prototypes, classes, createMarker, (shape, entry) => {
    moveTo(fill(shape, markerAttributes(entry, PROTOTYPE_RADIUS)), entry.at);
    setText(shape.firstChild, t("map.prototype", entry));
  });
  const labels = new LabelLayout(frame, [
    ...examples.map(({ at }) => boxAround(at, side / 2)),
    ...classes.flatMap(({ at }) => Array(6).fill(boxAround(at, PROTOTYPE_RADIUS))),
  ]);
  const names = classes.map((entry) => {
    const others = classes.filter((other) => other !== entry).map((other) => other.at);
    const name = [truncate(entry.name)];
    return labels.place(name, entry.at, PROTOTYPE_RADIUS + 2, classAttributes(entry), others);
  });
  setChildren(layers.names, names);
  return { toScreen, classes, taken: labels.taken };
}

/** @param {Example} example */
const createTile = ({ id, picture }) =>
  svg(
    "g",
    { "data-example": id, onclick: () => placeOnPad(picture, id) },
    svg("rect"),
    svg("image", { href: thumbnailOf(picture), preserveAspectRatio: "xMidYMid slice" }),
    svg("title"),
  );

function renderQuery() {
  const { map, answer } = results;
  const at = map && answer?.map === map && answer.point && layout?.toScreen(answer.point);
  layers.query.style.visibility = at ? "" : "hidden";
  layers.links.replaceChildren();
  layers.distances.replaceChildren();
  if (!at || !layout) return;
  const { classes, taken } = layout;
  moveTo(layers.query, at);
  // The dot is the query's place. Its picture steps aside, so that it hides no example.
  const labels = new LabelLayout(frame, [...taken]);
  const spot = labels.clearSpot(at, QUERY_RADIUS + 1);
  const aside = [spot[0] - at[0], spot[1] - at[1]];
  fill(leader, { d: `M0,0L${aside}` });
  fill(queryTile, { transform: `translate(${aside})` });
  fill(queryImage, { href: answer.seen });
  layers.query.classList.toggle("unfamiliar", answer.unfamiliar);
  const covered = [boxAround(spot, QUERY_RADIUS + 1), boxAround(at, DOT_RADIUS)];
  labels.taken.push(...covered, ...covered, ...covered);
  if (answer.unfamiliar)
    layers.distances.append(labels.place([t("verdict.none")], spot, QUERY_RADIUS + 2));
  const { rivals } = answer.plane;
  formatPair(rivals.map((rival) => rival.distance)).forEach((distance, n) => {
    const entry = classes[rivals[n].label];
    const text = [t("map.distance", { distance })];
    layers.links.append(svg("path", { d: pathThrough([at, entry.at]) }));
    layers.distances.append(labels.place(text, between(at, entry.at), 2, classAttributes(entry)));
  });
}

function renderPerplexity() {
  const { map } = results;
  slider.disabled = !map || map.mostPerplexity < 2;
  fill(find("#perplexity-auto"), { disabled: store.settings.perplexity === null });
  setText(slider.nextElementSibling, `${map?.perplexity ?? ""}`);
  if (!map) return;
  slider.max = `${map.mostPerplexity}`;
  slider.valueAsNumber = store.settings.perplexity ?? map.perplexity;
}
