/** A test's results: each metric's accuracy, confusion matrix and mistakes. */

import { cellsOf, html, setChildren, setText } from "../../core/dom.js";
import { METRICS } from "../../core/setup.js";
import { classesOf } from "../../core/task.js";
import { metricTitle, t } from "../../core/text.js";
import { classTag, renderShelves } from "./shelves.js";

/** @typedef {import("../../core/api").Marks} Marks */
/** @typedef {import("../../core/api").MetricScore} MetricScore */

const MOST_NAMED = 8;
/** With more columns than this, their names run down the page. */
const MOST_WIDE_COLUMNS = 4;

const columns = METRICS.map((metric) => {
  const [score, summary, mistakes] = [html("div"), html("summary"), html("div.shelves")];
  const details = html("details", summary, mistakes);
  const element = html("section.panel", { "data-metric": metric }, score, details);
  return { metric, element, score, summary, details, mistakes };
});
const notes = html("ul.small");
export const marksView = html(
  "div.marks",
  { "data-testid": "test" },
  columns.map(({ element }) => element),
  notes,
);

/** @param {Sorted} sorted @param {Marks} test */
export function renderMarks(sorted, test) {
  const classes = classesOf(sorted.task);
  /** @param {number} label */
  const name = (label) =>
    classes[label] ? classTag(classes[label]) : html("bdi", test.strangers[label - classes.length]);
  for (const { metric, element, score, summary, details, mistakes } of columns) {
    const result = test.metrics[metric];
    element.hidden = !result;
    if (!result) continue;
    setChildren(score, accuracy(metric, result), matrix(metric, result.confusion, name));
    details.hidden = !result.mistakes.length;
    setText(summary, t("sort.mistakes", { count: result.mistakes.length }));
    const confusions = Map.groupBy(result.mistakes, ({ label, said }) => `${label} ${said}`);
    const shelves = [...confusions].map(([id, wrong]) => {
      const [{ label, said }] = wrong;
      const verdict = said === null ? t("compare.tied") : [t("compare.called"), name(said)];
      const pictures = wrong.map(({ picture }) => picture);
      return { id, heading: [name(label), verdict], pictures, says: "nothing" };
    });
    shelves.sort((a, b) => b.pictures.length - a.pictures.length);
    renderShelves(mistakes, shelves, sorted);
  }
  setChildren(
    notes,
    caveats(sorted, test).map((text) => text && html("li", text)),
  );
}

/** @param {Metric} metric @param {MetricScore} score */
function accuracy(metric, { right, total, interval }) {
  // Rounding outwards keeps the interval's promise.
  const [low, high] = [Math.floor(100 * interval[0]), Math.ceil(100 * interval[1])];
  const share = right === total ? 100 : Math.min(99.9, +((100 * right) / total).toFixed(1));
  return [
    html("h4", metricTitle(metric), html("strong", { "data-testid": "accuracy" }, `${share}%`)),
    html("p", t("sort.accuracy", { right, total, low, high })),
  ];
}

/** @param {Metric} metric @param {number[][]} counts @param {(label: number) => Child} name */
function matrix(metric, counts, name) {
  const way = counts[0].length - 1;
  const width = counts.some((row) => row[way]) ? way + 1 : way;
  const headings = Array.from({ length: width }, (_, k) =>
    html("div", k < way ? name(k) : t("sort.tied")),
  );
  const rows = counts.map((row, label) => {
    const cells = row.slice(0, width).map((count, said) => {
      const tone = count ? (said === label && said < way ? "right" : "wrong") : null;
      return html("td", { class: tone }, count ? `${count}` : row.some(Boolean) ? "" : "–");
    });
    return html("tr", html("th", { scope: "row" }, html("div", name(label))), cells);
  });
  const table = html(
    width > MOST_WIDE_COLUMNS ? "table.narrow" : "table",
    html("caption.small", t("score.caption")),
    html("tr", html("td"), cellsOf("th", headings, { scope: "col" })),
    rows,
  );
  const label = t("sort.matrix", { metric: metricTitle(metric) });
  return html("div.matrix", { role: "group", "aria-label": label, tabindex: 0 }, table);
}

/** @param {string[]} names */
const listed = (names) =>
  [...names.slice(0, MOST_NAMED), ...(names.length > MOST_NAMED ? ["…"] : [])].join(", ");

/** Returns whatever would make the accuracy mislead if it were read alone. @param {Sorted} sorted @param {Marks} test */
function caveats(
  { queries, task },
  { metrics, strangers, renamed, repeats, unscored, unfamiliar },
) {
  const rows = metrics.euclidean?.confusion ?? [];
  const outsiders = rows.slice(task.classes.length).flat();
  const untested = classesOf(task).filter((_, label) => rows[label]?.every((count) => !count));
  const spellings = Object.entries(renamed).map((pair) => pair.join(" = "));
  const unlabelled = queries.filter(({ label }) => !label).length;
  const files = listed(repeats.map((index) => queries[index].path));
  return [
    repeats.length && t("sort.note.repeats", { count: repeats.length, files }),
    unscored && t("sort.note.unscored", { count: unscored }),
    strangers.length &&
      t("sort.note.strangers", {
        names: listed(strangers),
        count: outsiders.reduce((sum, count) => sum + count, 0),
      }),
    untested.length && t("sort.note.untested", { names: listed(untested.map((c) => c.name)) }),
    spellings.length && t("sort.note.renamed", { names: listed(spellings) }),
    unfamiliar && t("sort.note.unfamiliar", { count: unfamiliar }),
    unlabelled && t("sort.note.unlabelled", { count: unlabelled }),
  ];
}
