/** Rows of pictures under a heading, and the menu that corrects one of them. */

import { fill, html, reconcile, setChildren, setText } from "../../core/dom.js";
import { menuHeading, menuItem, openMenuAt } from "../../core/page/menus.js";
import { reportingErrors } from "../../core/page/notices.js";
import { classAttributes, classMenuItem, dataUrl, marker } from "../../core/pictures.js";
import { METRICS } from "../../core/setup.js";
import {
  changeAndNotify,
  checkExampleLimit,
  exampleRecord,
  showOnPad,
} from "../../core/store/actions.js";
import { deletion, exampleWithId, store } from "../../core/store/store.js";
import { classesOf } from "../../core/task.js";
import { metricTitle, percent, phrase, t } from "../../core/text.js";
import { pictureOf } from "./gallery.js";

/**
 * `pictures` are indices into the sorted queries. `says` is how much a tile shows of its verdict:
 * "nothing", the "nearest" class, or that and its "probability".
 * @typedef {{id: string, heading: Child, note?: string, pictures: number[],
 *   says?: string}} Shelf
 */

/** How many pictures a shelf shows before it is asked for more. */
const FIRST_SHOWN = 20;

/** The shelves that show all their pictures. @type {WeakSet<Element>} */
const opened = new WeakSet();

/** Returns a class's marker and name. @param {ClassInfo} entry */
export const classTag = (entry) =>
  html("span.tag", classAttributes(entry), marker(entry), html("bdi.name", entry.name));

/** @param {Element} parent @param {Shelf[]} shelves @param {Sorted} sorted */
export function renderShelves(parent, shelves, sorted) {
  const create = () =>
    html("section.shelf", html("h4"), html("p.small"), html("div.pictures"), html("button.quiet"));
  const filled = shelves.filter(({ pictures }) => pictures.length);
  reconcile(parent, filled, create, function update(element, shelf) {
    const [heading, note, row, more] = element.children;
    const count = shelf.pictures.length;
    const pictures = opened.has(element) ? shelf.pictures : shelf.pictures.slice(0, FIRST_SHOWN);
    fill(element, { "data-shelf": shelf.id });
    setChildren(heading, shelf.heading, html("span.count", `${count}`));
    setText(note, shelf.note ?? "");
    const tiles = pictures.map((index) => ({ id: sorted.queries[index].id, index }));
    reconcile(
      row,
      tiles,
      ({ index }) => createTile(sorted.queries[index]),
      (tile, { index }) => updateTile(tile, sorted, index, shelf.says),
    );
    const onclick = () => {
      if (!opened.delete(element)) opened.add(element);
      update(element, shelf);
      more.scrollIntoView({ block: "nearest" });
    };
    fill(more, { onclick, hidden: count <= FIRST_SHOWN });
    setText(more, opened.has(element) ? t("sort.showFewer") : t("sort.showAll", { count }));
  });
}

/** @param {Query} query */
const fileName = ({ path }) => path.slice(path.lastIndexOf("/") + 1);

/** Photos' names differ at the end, so a long name loses its middle. @param {Query} query */
function createTile(query) {
  const letters = [...fileName(query)];
  const parts = [letters.slice(0, -7), letters.slice(-7)].map((p) => html("span", p.join("")));
  return html(
    "button.query",
    { title: query.path, "aria-haspopup": "true", "data-testid": "query" },
    html("img", { src: query.read?.thumbnail, alt: "", draggable: "false" }),
    html("span.file", parts),
    html("span.says"),
  );
}

/** @param {HTMLElement} tile @param {Sorted} sorted @param {number} index */
function updateTile(tile, sorted, index, says = "probability") {
  const [classes, example] = [classesOf(sorted.task), sorted.examples[index]];
  const { nearest, probabilities } = sorted.pictures[index];
  const labels = [...new Set(METRICS.flatMap((metric) => nearest[metric]))].slice(0, 3);
  const markers = labels.map((k) => html("span", classAttributes(classes[k]), marker(classes[k])));
  const isExample = example || sorted.test?.repeats.includes(index);
  const probability =
    says === "probability" && labels.length === 1 && percent(probabilities.euclidean);
  const verdict = says !== "nothing" && [markers, probability];
  setChildren(tile.children[2], isExample ? html("strong", t("sort.example")) : verdict);
  fill(tile, { onclick: () => openMenu(tile, sorted, index) });
}

/** @type {Action<[tile: HTMLElement, sorted: Sorted, index: number]>} */
const openMenu = reportingErrors(async (tile, sorted, index) => {
  const [query, classes] = [sorted.queries[index], classesOf(sorted.task)];
  const { nearest, probabilities } = sorted.pictures[index];
  const picture = await pictureOf(query);
  // A correction takes the picture's key as its id, so that a second one moves it.
  const id = sorted.examples[index]?.id ?? query.key ?? query.id;
  const [example, name] = [exampleWithId(id), fileName(query)];

  const verdicts = METRICS.map((metric) => [
    html("dt", metricTitle(metric)),
    html(
      "dd",
      nearest[metric].map((label) => classTag(classes[label])),
      percent(probabilities[metric]),
    ),
  ]);
  const label = query.label && [html("dt", t("sort.label")), html("dd", html("bdi", query.label))];
  /** @param {Class} entry */
  const correct = (entry) => {
    if (!example) checkExampleLimit(1);
    const record = exampleRecord(entry.id, example?.picture ?? picture, id);
    changeAndNotify(phrase("sort.did.correct", { name, class: entry.name }), [record]);
  };
  const remove = () =>
    changeAndNotify(phrase("sort.did.remove", { name }), [deletion(`example:${id}`)]);
  const tryOnPad = () => {
    tile.closest("dialog")?.close();
    showOnPad(example?.picture ?? picture, example?.id);
  };
  openMenuAt(tile, [
    html("img", { src: dataUrl(picture.data), alt: "" }),
    html("p.path", html("bdi", query.path)),
    html("dl", verdicts, label),
    menuHeading(t(example ? "example.move" : "sort.correct")),
    store.classes
      .filter((entry) => entry.id !== example?.classId)
      .map((entry) => classMenuItem(entry, () => reportingErrors(correct)(entry))),
    html("hr"),
    example && menuItem(t("sort.remove"), null, remove),
    menuItem(t("sort.onPad"), null, tryOnPad),
  ]);
});
