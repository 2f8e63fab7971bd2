/** Both verdicts, side by side. */

import { byTestId, fill, find, findAll, html, reconcile, setChildren, setText } from "../dom.js";
import { classAttributes, marker, thumbnailOf } from "../pictures.js";
import { clamp } from "../plots/geometry.js";
import { onResults, results, resultsChanged } from "../results.js";
import { METRICS, setup } from "../setup.js";
import { store } from "../store/store.js";
import { classesOf } from "../task.js";
import { formatNumber, metricTitle, percent, t } from "../text.js";
import { explain, headline, metricsDisagree, namedAnswer } from "./explanation.js";

const MOST_ROWS = 5;
const LONG_NAME = 11; // letters; a longer winner is set smaller, on two lines

export function startVerdicts() {
  for (const metric of METRICS) {
    byTestId(`verdict-${metric}`).append(
      html("div.caption", html("h3", metricTitle(metric)), html("span", t(`${metric}.caption`))),
      html(
        "div.winner",
        html("strong", t("verdict.none")),
        html("small", t("verdict.onlyNearest")),
        html("span"),
        html("bdi", { "data-testid": "winner" }),
        html("i", { hidden: "", title: t("live.held.title") }, t("live.held")),
      ),
      html("div.columns", t(`${metric}.columns`)),
      html("div.rows"),
      html("div.nearest.small", html("span", t("verdict.nearest")), html("div")),
    );
  }
  const answering = [find(".verdicts"), find("#explanation"), byTestId("plane")];
  const hints = () => [results.problem, results.room?.hint, results.task, !store.pad, store.camera];
  onResults(() => [results.answer, results.held, classes(), ...hints()], render);
  resultsChanged.listen(() => {
    for (const metric of METRICS) byTestId(`verdict-${metric}`).ariaBusy = String(results.busy);
    for (const view of answering) view.classList.toggle("busy", results.busy);
  });
}

const classes = () => (results.room ?? store).classes;

function render() {
  const named = namedAnswer();
  find(".verdicts").classList.toggle("disputed", Boolean(named && metricsDisagree(named)));
  find(".verdicts").classList.toggle("unfamiliar", Boolean(named?.unfamiliar));
  // Rows keep their room when empty, so that the pad never moves under the pen.
  find(".verdicts").style.setProperty("--rows", `${clamp(classes().length, [2, MOST_ROWS])}`);
  for (const metric of METRICS) {
    renderWinner(metric, named);
    renderNumbers(metric, results.answer);
  }
  explain();
}

/** @param {Metric} metric @param {Answer | null} answer */
function renderWinner(metric, answer) {
  const winner = find(`[data-testid="verdict-${metric}"] > .winner`);
  const [, , symbol, text, heldTag] = winner.children;
  const verdict = answer?.verdicts[metric];
  const entries = answer ? classesOf(answer.task) : [];
  const tied = verdict?.tied.map((label) => entries[label].name) ?? [];
  const best = verdict && !tied.length && entries[verdict.winner];
  const name = best ? best.name : tied.join(" = ");
  fill(winner, {
    style: null,
    "data-class": null,
    ...(best && classAttributes(best)),
    title: name,
  });
  winner.classList.toggle("long", name.length > LONG_NAME);
  setChildren(symbol, best && marker(best));
  setText(text, name);
  fill(heldTag, { hidden: headline(answer, metric) === headline(results.answer, metric) });
}

/** @param {Metric} metric @param {Answer | null} answer */
function renderNumbers(metric, answer) {
  const [, , columns, rows, nearest] = findAll(`[data-testid="verdict-${metric}"] > *`);
  const verdict = answer?.verdicts[metric];
  const entries = answer ? classesOf(answer.task) : [];
  const all =
    verdict?.distances.map((distance, n) => ({
      ...entries[n],
      distance,
      share: verdict.probabilities[n],
      temperature: verdict.temperature,
    })) ?? [];
  if (all.length > MOST_ROWS) all.sort((a, b) => a.distance - b.distance);
  const createRow = () => html("div.score", html("span"), html("bdi"), html("span"), html("span"));
  reconcile(rows, all, createRow, (row, entry) => {
    const [symbol, name, probability, distance] = row.children;

    const numbers = {
      share: percent(entry.share),
      distance: formatNumber(entry.distance),
      temperature: formatNumber(entry.temperature),
    };
    fill(row, {
      ...classAttributes(entry),
      title: t(`${metric}.row`, { name: entry.name, ...numbers }),
    });
    if (row.dataset.style !== `${entry.style}`) symbol.replaceChildren(marker(entry));
    row.dataset.style = `${entry.style}`;
    setText(name, entry.name);
    row.style.setProperty("--share", `${100 * entry.share}%`);
    setText(probability, numbers.share);
    setText(distance, numbers.distance);
  });

  const estimated = setup.uncalibrated.includes(answer?.task.encoder ?? "");
  setText(columns, t(`${metric}.columns${estimated ? ".uncalibrated" : ""}`));
  columns.style.visibility = nearest.style.visibility = answer ? "" : "hidden";
  const examples = verdict?.nearest?.flatMap((index) => answer?.task.examples?.[index] ?? []) ?? [];
  reconcile(nearest.children[1], examples, createThumbnail, (image, { label }) => {
    const { name } = entries[label];
    fill(image, { ...classAttributes(entries[label]), alt: name, title: name });
  });
}

/** @param {Example} example */
const createThumbnail = ({ id, picture }) =>
  html("img", { src: thumbnailOf(picture), "data-example": id });
