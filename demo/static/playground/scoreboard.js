/** Leave-one-out scores, a confusion matrix for each metric, and the search for a disagreement. */

import { call } from "../core/client.js";
import { cellsOf, find, html, setChildren } from "../core/dom.js";
import { notify, reportingErrors } from "../core/page/notices.js";
import { classAttributes, marker } from "../core/pictures.js";
import { onResults, results, whenSettled } from "../core/results.js";
import { METRICS } from "../core/setup.js";
import { ifChanged } from "../core/signals.js";
import { showOnPad } from "../core/store/actions.js";
import { put, store } from "../core/store/store.js";
import { classesOf } from "../core/task.js";
import { metricTitle, t } from "../core/text.js";
import { metricsDisagree } from "../core/views/explanation.js";
import { sortPictures } from "./importing.js";

const [UNSCORED, TIED] = [-1, -2];
const MOST_SEARCHED = 16;
const MOST_SIDE_BY_SIDE = 5; // classes

export function startScoreboard() {
  find("#find-disagreement").onclick = reportingErrors(findDisagreement);
  const attributes = { id: "open-gallery", onclick: () => sortPictures() };
  find("#scoreboard").append(html("button.quiet", attributes, t("sort.open")));
  // Holding an example out changes the task but not the scores, and must keep the cell's focus.
  const content = () =>
    JSON.stringify([results.task?.scoreboard, results.task?.scored.map((e) => [e.id, e.classId])]);
  const renderIfNew = ifChanged(() => [content(), store.appearance], render);
  onResults(() => [results.task, store.appearance], renderIfNew);
}

function render() {
  const { task } = results;
  const classes = task ? classesOf(task) : [];
  const lonely = classes
    .filter((_, n) => task?.classes[n].examples.length === 1)
    .map((c) => c.name);
  const scorable = task && lonely.length < classes.length;
  find("#matrices").classList.toggle(
    "paired",
    task !== null && classes.length <= MOST_SIDE_BY_SIDE,
  );
  setChildren(find("#matrices"), scorable && METRICS.map((metric) => matrix(task, metric)));
  const ties = task?.scored.filter((_, n) => isTied(task.scoreboard, n)).length;
  const notes = [
    lonely.length && t("score.unscored", { names: lonely.join(", "), count: lonely.length }),
    ties && t("score.tied", { count: ties }),
  ];
  find("#unscored").textContent = task ? notes.filter(Boolean).join(" ") : t("score.empty");
}

/** @param {Task["scoreboard"]} scoreboard @param {number} n */
const isTied = (scoreboard, n) => METRICS.some((metric) => scoreboard[metric][n] === TIED);

/** @param {ClassInfo} entry @param {"row" | "col"} scope */
function heading(entry, scope) {
  const attributes = {
    scope,
    title: entry.name,
    "aria-label": entry.name,
    ...classAttributes(entry),
  };
  return html(
    "th",
    attributes,
    html("div", marker(entry), scope === "row" && html("bdi", entry.name)),
  );
}

/** Builds a metric's confusion matrix. @param {Task} task @param {Metric} metric */
function matrix(task, metric) {
  const classes = classesOf(task);
  const scored = task.scored
    .map((example, n) => ({ ...example, predicted: task.scoreboard[metric][n] }))
    .filter(({ predicted }) => predicted !== UNSCORED);
  const rows = classes.map((entry, label) => {
    const members = scored.filter((example) => example.label === label);
    const cells = classes.map(({ name: verdict }, column) => {
      const examples = members.filter(({ predicted }) => predicted === column);
      const count = examples.length;
      if (!count) return members.length ? "" : "–";
      const title = t("score.cell", { count, name: entry.name, verdict });
      const attributes = { title, "aria-label": title, onclick: () => showNext(examples) };
      return html(column === label ? "button.right" : "button.wrong", attributes, `${count}`);
    });
    return html("tr", heading(entry, "row"), cellsOf("td", cells));
  });
  const right = scored.filter(({ predicted, label }) => predicted === label).length;
  const total = t("score.total", { metric: metricTitle(metric), right, total: scored.length });
  const columns = classes.map((entry) => heading(entry, "col"));
  return html(
    "table",
    { "data-metric": metric },
    html("caption", total),
    html("tr", html("td"), columns),
    rows,
  );
}

/** Shows the example that follows the one on the pad. @param {Example[]} examples */
function showNext(examples) {
  const current = examples.findIndex(({ id }) => id === store.pad?.heldOut);
  const { id, picture } = examples[(current + 1) % examples.length];
  showOnPad(picture, id);
}

/**
 * Returns the drawings to search, taking one from each class in turn. The smallest class goes
 * first, as the metrics differ most around its prototype. @param {Task} task
 */
function promisingDrawings({ classes }) {
  return classes
    .toSorted((a, b) => a.examples.length - b.examples.length)
    .flatMap(({ examples }) => examples.map(({ picture }, turn) => ({ picture, turn })))
    .sort((a, b) => a.turn - b.turn)
    .flatMap(({ picture }) => (picture.strokes ? [picture.strokes] : []))
    .slice(0, MOST_SEARCHED);
}

/** Prefers an example, then the query, then an example in a new pose, then an unfinished one. */
async function findDisagreement() {
  const task = await whenSettled((task) => task);
  const { scored, scoreboard } = task;
  const disputed = scored.filter(
    (_, n) => scoreboard.euclidean[n] !== scoreboard.cosine[n] && !isTied(scoreboard, n),
  );
  if (disputed.length) return showNext(disputed);
  if (results.answer && metricsDisagree(results.answer))
    return notify("hint", t("score.onPad"), { seconds: 10 });

  // What is found must hold for the whole support set, with nothing held out.
  if (store.pad?.heldOut) put([["pad", { ...store.pad, heldOut: undefined }]]);
  notify("hint", t("score.searching"), { progress: [0, 0] });
  const { strokes, whole } = await whenSettled((_, request) =>
    call("disagreement", { ...request, drawings: promisingDrawings(task) }),
  );
  if (strokes) showOnPad({ kind: "drawing", strokes });
  const count = scoreboard.euclidean.filter((predicted) => predicted !== UNSCORED).length;
  const found = [
    t(count ? "score.agreeing" : "score.nothingScored", { count }),
    t(whole ? "score.posed" : strokes ? "score.unfinished" : "score.none"),
  ];
  notify("hint", found.join(" "), { seconds: 10 });
}
