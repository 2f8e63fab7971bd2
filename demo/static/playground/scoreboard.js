/** Leave-one-out scores, a confusion matrix for each metric, and the search for a disagreement. */

import { find, html } from "../shell/dom.js";
import { notify } from "../shell/notices.js";
import { call } from "../shell/server.js";
import { t } from "../shell/text.js";
import { guarded, placeOnPad } from "./actions.js";
import { classAt, insight, insightChanged, whenSettled } from "./insight.js";
import { inClass, marker } from "./pictures.js";
import { METRICS } from "./verdicts.js";
import { put, work } from "./work.js";

const [UNSCORED, TIED] = [-1, -2];
const MOST_SEARCHED = 30;
const MOST_SIDE_BY_SIDE = 5; // classes

export function startScoreboard() {
  find("#find-disagreement").onclick = guarded(findDisagreement);
  let shown = null;
  insightChanged.listen(() => {
    if (insight.task === shown?.task && work.looks === shown.looks) return;
    // Holding an example out changes the task but not the scores: keep the cell's focus.
    const content = JSON.stringify([
      insight.task?.scoreboard,
      insight.task?.scored.map((e) => [e.id, e.classId]),
    ]);
    if (content !== shown?.content || work.looks !== shown.looks) render(insight.task);
    shown = { task: insight.task, looks: work.looks, content };
  });
}

function render(task) {
  const lonely = (task?.classes ?? []).flatMap((entry, label) =>
    entry.examples.length === 1 ? [classAt(task, label).name] : [],
  );
  const scorable = task && lonely.length < task.classes.length;
  find("#matrices").classList.toggle("paired", task?.classes.length <= MOST_SIDE_BY_SIDE);
  find("#matrices").replaceChildren(
    ...(scorable ? METRICS.map((metric) => matrix(task, metric)) : []),
  );
  const ties = (task?.scored ?? []).filter((_, n) => isTied(task.scoreboard, n)).length;
  const notes = [
    lonely.length && t("score.unscored", { names: lonely.join(", "), count: lonely.length }),
    ties && t("score.tied", { count: ties }),
  ];
  find("#unscored").textContent = task ? notes.filter(Boolean).join(" ") : t("score.empty");
}

const isTied = (scoreboard, n) => METRICS.some((metric) => scoreboard[metric][n] === TIED);

function matrix(task, metric) {
  const said = task.scoreboard[metric];
  const classes = task.classes.map((_, label) => classAt(task, label));
  const scored = task.scored
    .map((example, n) => ({ ...example, said: said[n] }))
    .filter((e) => e.said !== UNSCORED);
  const heading = (entry, scope) =>
    html(
      "th",
      { scope, title: entry.name, "aria-label": entry.name, ...inClass(entry) },
      html("div", {}, marker(entry), scope === "row" && html("bdi", {}, entry.name)),
    );
  const row = (entry, label) => {
    const members = scored.filter((example) => example.label === label);
    const cells = classes.map((verdict, column) => {
      const examples = members.filter((example) => example.said === column);
      const title = t("score.cell", {
        count: examples.length,
        name: entry.name,
        verdict: verdict.name,
      });
      const attributes = {
        class: column === label ? "right" : "wrong",
        title,
        "aria-label": title,
      };
      const button =
        examples.length &&
        html(
          "button",
          { ...attributes, onclick: () => showNext(examples) },
          String(examples.length),
        );
      return html("td", {}, members.length ? button : "–");
    });
    return html("tr", {}, heading(entry, "row"), cells);
  };
  const right = scored.filter((example) => example.said === example.label).length;
  return html(
    "table",
    { "data-metric": metric },
    html(
      "caption",
      {},
      t("score.total", { metric: t(`${metric}.title`), right, total: scored.length }),
    ),
    html(
      "tr",
      {},
      html("td"),
      classes.map((entry) => heading(entry, "col")),
    ),
    classes.map(row),
  );
}

/** Each click shows the next of these. */
function showNext(examples) {
  const { id, picture } =
    examples[(examples.findIndex((e) => e.id === work.pad?.heldOut) + 1) % examples.length];
  placeOnPad(picture, id);
  find(".paper").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

async function findDisagreement() {
  const { scored, scoreboard } = await whenSettled((task) => task);
  const disputed = scored.filter(
    (_, n) => scoreboard.euclidean[n] !== scoreboard.cosine[n] && !isTied(scoreboard, n),
  );
  if (disputed.length) return showNext(disputed);

  // What is found must hold for the whole support set, with nothing held out.
  if (work.pad?.heldOut) put([["pad", { ...work.pad, heldOut: undefined }]]);
  const drawn = scored.map((example) => example.picture.strokes).filter(Boolean);
  const drawings = drawn.filter((_, n) => n % Math.ceil(drawn.length / MOST_SEARCHED) === 0);
  notify("hint", t("score.searching"), { progress: [0, 0] });
  const { strokes } = await whenSettled((_, request) =>
    call("disagreement", { ...request, drawings }),
  );
  if (strokes) placeOnPad({ kind: "drawing", strokes });
  const count = scoreboard.euclidean.filter((said) => said !== UNSCORED).length;
  const found = [
    t(count ? "score.agreeing" : "score.nothingScored", { count }),
    t(strokes ? "score.unfinished" : "score.none"),
  ];
  notify("hint", found.join(" "), { seconds: 10 });
  if (strokes) find(".paper").scrollIntoView({ block: "nearest", behavior: "smooth" });
}
