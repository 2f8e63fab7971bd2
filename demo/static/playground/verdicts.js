/** Both verdicts, side by side. */

import { byTestId, fill, find, findAll, html, reconcile, write } from "../shell/dom.js";
import { figure, percent, t } from "../shell/text.js";
import { explain } from "./explanation.js";
import { classAt, insight, insightChanged } from "./insight.js";
import { inClass, marker, thumbnailOf } from "./pictures.js";
import { work } from "./work.js";

export const METRICS = ["euclidean", "cosine"];
const MOST_ROWS = 5;
const LONG_NAME = 11; // letters; a longer winner is set smaller, on two lines

export function startVerdicts() {
  for (const metric of METRICS) {
    byTestId(`verdict-${metric}`).append(
      html(
        "div",
        { class: "caption" },
        html("h3", {}, t(`${metric}.title`)),
        html("span", {}, t(`${metric}.caption`)),
      ),
      html(
        "div",
        { class: "winner" },
        html("strong", {}, t("verdict.none")),
        html("small", {}, t("verdict.onlyNearest")),
        html("span"),
        html("bdi", { "data-testid": "winner" }),
      ),
      html("div", { class: "columns" }, t(`${metric}.columns`)),
      html("div", { class: "rows" }),
      html("div", { class: "nearest small" }, html("span", {}, t("verdict.nearest")), html("div")),
    );
  }
  const answering = [find(".verdicts"), find("#explanation"), byTestId("plane")];
  let shown = [];
  insightChanged.listen(() => {
    const now = [
      insight.answer,
      insight.problem,
      insight.task,
      (insight.room ?? work).classes,
      Boolean(work.pad),
    ];
    if (now.some((value, index) => value !== shown[index])) render();
    shown = now;
    for (const metric of METRICS) byTestId(`verdict-${metric}`).ariaBusy = String(insight.busy);
    for (const view of answering) view.classList.toggle("busy", insight.busy);
  });
}

function render() {
  const { answer } = insight;
  const disputed = ["longer", "shorter"].includes(answer?.plane.reason);
  find(".verdicts").classList.toggle("disputed", disputed);
  find(".verdicts").classList.toggle("unfamiliar", Boolean(answer?.unfamiliar));
  // Rows keep their room when empty, so that the pad never moves under the pen.
  find(".verdicts").style.setProperty(
    "--rows",
    String(Math.min(MOST_ROWS, Math.max(2, (insight.room ?? work).classes.length))),
  );
  for (const metric of METRICS) renderVerdict(metric, answer);
  explain();
}

function renderVerdict(metric, answer) {
  const [, winner, columns, rows, nearest] = findAll(`[data-testid="verdict-${metric}"] > *`);
  const verdict = answer?.verdicts[metric];
  const tied = verdict?.tied.map((label) => classAt(answer.task, label).name) ?? [];
  const best = answer && !tied.length && classAt(answer.task, verdict.winner);
  const name = best ? best.name : tied.join(" = ");
  fill(winner, { style: null, "data-class": null, ...(best && inClass(best)), title: name });
  winner.classList.toggle("long", name.length > LONG_NAME);
  winner.lastElementChild.previousElementSibling.replaceChildren(best ? marker(best) : "");
  write(winner.lastChild, name);

  const all = (verdict?.distances ?? []).map((distance, label) => ({
    ...classAt(answer.task, label),
    label,
    distance,
  }));
  if (all.length > MOST_ROWS) all.sort((a, b) => a.distance - b.distance);
  const createRow = () =>
    html("div", { class: "score" }, html("span"), html("bdi"), html("span"), html("span"));
  reconcile(rows, all, createRow, (row, entry) => {
    const [symbol, name, probability, distance] = row.children;
    const share = verdict.probabilities[entry.label];
    const numbers = {
      share: percent(share),
      distance: figure(entry.distance),
      temperature: figure(verdict.temperature),
    };
    fill(row, { ...inClass(entry), title: t(`${metric}.row`, { name: entry.name, ...numbers }) });
    if (symbol.shape !== entry.style) symbol.replaceChildren(marker(entry));
    symbol.shape = entry.style;
    write(name, entry.name);
    row.style.setProperty("--share", `${100 * share}%`);
    write(probability, numbers.share);
    write(distance, numbers.distance);
  });

  columns.style.visibility = nearest.style.visibility = answer ? "" : "hidden";
  const examples = (verdict?.nearest ?? []).map((index) => answer.task.examples[index]);
  reconcile(
    nearest.lastChild,
    examples,
    ({ id, picture }) => html("img", { src: thumbnailOf(picture), "data-example": id }),
    (image, { label }) => {
      const entry = classAt(answer.task, label);
      fill(image, { ...inClass(entry), alt: entry.name, title: entry.name });
    },
  );
}
