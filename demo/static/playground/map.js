/** The t-SNE map. Examples stay put while the query moves among them. */

import { byTestId, fill, find, findInput, reconcile, svg, write } from "../shell/dom.js";
import { figures, t } from "../shell/text.js";
import { placeOnPad, setSetting } from "./actions.js";
import { classAt, insight, insightChanged, refreshMap } from "./insight.js";
import { around, clearSpot, label, shortened } from "./labels.js";
import { inClass, markerPoints, thumbnailOf } from "./pictures.js";
import { usable } from "./task.js";
import { work } from "./work.js";

const PROTOTYPE_RADIUS = 9;
const QUERY_RADIUS = 16;
const DOT_RADIUS = 3.5;
const MOST_GLIDING = 60; // more thumbnails than this are too slow to animate

const layers = Object.fromEntries(
  ["ties", "tiles", "links", "query", "prototypes", "names", "distances"].map((name) => [
    name,
    svg("g", { class: name }),
  ]),
);
let [chart, frame, toScreen, taken, prototypes] = [null, [1, 1], null, [], []];

export const mapAspect = () => chart.clientWidth / chart.clientHeight;

export function startMap() {
  chart = fill(byTestId("map"), {}, Object.values(layers));
  layers.query.append(
    svg("path"),
    svg("circle", { r: DOT_RADIUS, class: "dot" }),
    svg(
      "g",
      {},
      svg("circle", { r: QUERY_RADIUS }),
      svg("image", { x: -11, y: -11, width: 22, height: 22 }),
    ),
  );
  const slider = findInput("#perplexity");
  slider.oninput = () => setSetting("perplexity", slider.valueAsNumber);
  find("#perplexity-auto").onclick = () => setSetting("perplexity", null);

  let shown = {};
  insightChanged.listen(() => {
    const { map, answer } = insight;
    const moved = map !== shown.map || work.looks !== shown.looks;
    write(chart.nextElementSibling, map ? "" : whyEmpty());
    if (moved) renderExamples();
    if (moved || answer !== shown.answer) renderQuery();
    shown = { map, answer, looks: work.looks };
  });
  new ResizeObserver(() => {
    frame = [chart.clientWidth, chart.clientHeight];
    if (insight.map && Math.abs(Math.log(mapAspect() / insight.map.aspect)) > 0.2) refreshMap();
    renderExamples();
    renderQuery();
  }).observe(chart);
}

function whyEmpty() {
  if (usable().classes.length < 2) return t("map.empty");
  return insight.problem ? t("map.problem", { problem: insight.problem }) : t("map.waiting");
}

const moveTo = (node, [x, y]) => (node.style.transform = `translate(${x}px, ${y}px)`);

const square = ([x, y], side) => ({ x: x - side / 2, y: y - side / 2, width: side, height: side });

function renderExamples() {
  const { map } = insight;
  renderPerplexity(map);
  chart.classList.toggle("crowded", map?.examples.length > MOST_GLIDING);
  const [left, top, right, bottom] = map?.view ?? [0, 0, 1, 1];
  const scale = Math.min(frame[0] / (right - left), frame[1] / (bottom - top));
  toScreen = ([x, y]) => [
    frame[0] / 2 + scale * (x - (left + right) / 2),
    frame[1] / 2 + scale * (y - (top + bottom) / 2),
  ];
  const side = Math.min(64, scale * (map?.side ?? 0));
  const classes = (map?.prototypes ?? []).map((at, number) => ({
    ...classAt(map.task, number),
    at: toScreen(at),
  }));
  const examples = (map?.task.examples ?? []).map((example, n) => ({
    ...example,
    at: toScreen(map.tiles[n]),
  }));

  reconcile(
    layers.ties,
    examples,
    () => svg("path"),
    (tie, { at, label: number }) => {
      fill(tie, { ...inClass(classes[number]), d: `M${at}L${classes[number].at}` });
    },
  );
  reconcile(layers.tiles, examples, createTile, (tile, { at, label: number }) => {
    // Not by a transform: the browser would go through every one of those at each frame.
    const [border, image, tooltip] = fill(tile, inClass(classes[number])).children;
    fill(border, { ...square(at, side), rx: side / 7 });
    fill(image, square(at, 0.88 * side));
    write(tooltip, t("map.example", classes[number]));
  });
  reconcile(
    layers.prototypes,
    classes,
    () => svg("polygon", {}, svg("title")),
    (shape, entry) => {
      moveTo(
        fill(shape, { ...inClass(entry), points: markerPoints(entry, PROTOTYPE_RADIUS) }),
        entry.at,
      );
      shape.firstChild.textContent = t("map.prototype", entry);
    },
  );
  taken = [
    ...examples.map(({ at }) => around(at, side / 2)),
    ...classes.flatMap(({ at }) => Array(6).fill(around(at, PROTOTYPE_RADIUS))), // worst to cover
  ];
  prototypes = classes;
  const name = (entry) =>
    label([shortened(entry.name)], entry.at, PROTOTYPE_RADIUS + 2, taken, frame, inClass(entry), {
      others: classes.filter((other) => other !== entry).map((other) => other.at),
    });
  layers.names.replaceChildren(...classes.map(name));
}

const createTile = ({ id, picture }) =>
  svg(
    "g",
    { "data-example": id, onclick: () => placeOnPad(picture, id) },
    svg("rect"),
    svg("image", { href: thumbnailOf(picture), preserveAspectRatio: "xMidYMid slice" }),
    svg("title"),
  );

function renderQuery() {
  const { map, answer } = insight;
  const at = map && answer?.map === map ? toScreen(answer.point) : null;
  layers.query.style.visibility = at ? "" : "hidden";
  layers.links.replaceChildren();
  layers.distances.replaceChildren();
  if (!at) return;
  moveTo(layers.query, at);
  // The dot is the query's place. Its picture steps aside, so that it hides no example.
  const [leader, , picture] = layers.query.children;
  const spot = clearSpot(at, QUERY_RADIUS + 1, taken, frame);
  const aside = [spot[0] - at[0], spot[1] - at[1]];
  fill(leader, { d: `M0,0L${aside}` });
  fill(picture, { transform: `translate(${aside})` });
  fill(picture.lastChild, { href: answer.seen });
  layers.query.classList.toggle("unfamiliar", answer.unfamiliar);
  const covered = [around(spot, QUERY_RADIUS + 1), around(at, DOT_RADIUS)];
  const obstacles = [...taken, ...covered, ...covered, ...covered];
  if (answer.unfamiliar)
    layers.distances.append(label([t("verdict.none")], spot, QUERY_RADIUS + 2, obstacles, frame));
  const { rivals } = answer.plane;
  const texts = figures(...rivals.map((rival) => rival.distance));
  rivals.forEach((rival, index) => {
    const end = prototypes[rival.label].at;
    const middle = [(at[0] + end[0]) / 2, (at[1] + end[1]) / 2];
    layers.links.append(svg("path", { d: `M${at}L${end}` }));
    layers.distances.append(
      label(
        [t("map.distance", { distance: texts[index] })],
        middle,
        2,
        obstacles,
        frame,
        inClass(prototypes[rival.label]),
      ),
    );
  });
}

function renderPerplexity(map) {
  const slider = findInput("#perplexity");
  slider.disabled = !map || map.mostPerplexity < 2;
  fill(find("#perplexity-auto"), { disabled: work.settings.perplexity === null });
  slider.nextElementSibling.textContent = map?.perplexity ?? "";
  if (!map) return;
  slider.max = map.mostPerplexity;
  slider.value = work.settings.perplexity ?? map.perplexity;
}
