/** The dialog that compares the encoders: its table, what the table supports, and the mistakes. */

import { fill, find, html, loadStylesheets, setChildren, setText } from "../core/dom.js";
import { classAttributes, markerAndName, thumbnailOf } from "../core/pictures.js";
import { results, resultsChanged } from "../core/results.js";
import { METRICS, setup } from "../core/setup.js";
import { ifChanged } from "../core/signals.js";
import { setSetting, showOnPad } from "../core/store/actions.js";
import { store } from "../core/store/store.js";
import { classesOf, encoderName } from "../core/task.js";
import { t } from "../core/text.js";
import {
  comparison,
  comparisonChanged,
  ENCODERS,
  follow,
  isScorable,
  isScoring,
  resume,
  stop,
  stopFollowing,
} from "./comparison.js";

/** @typedef {Settings["encoder"]} Encoder */

await loadStylesheets(import.meta.url, ["comparison"]);

const METHODS = [...METRICS, "nearest", "linear"];
const BEHIND = "▼";

/** The cell whose mistakes are shown. @type {{encoder: Encoder, method: string} | undefined} */
let chosen;

const rows = ENCODERS.map(tableRow);
const conclusion = html("p", { role: "status", "data-testid": "conclusion", tabindex: -1 });
const stopButton = html("button", { onclick: stop }, t("compare.stop"));
const notes = html("p.small");
const mistakes = html("section.mistakes", { tabindex: -1 });
const columns = METHODS.map((method) => html("th", { scope: "col" }, methodTitle(method)));
const table = html(
  "table",
  html("thead", html("tr", html("th", { scope: "col" }, t("compare.encoder")), columns)),
  html(
    "tbody",
    rows.map((row) => row.element),
  ),
);
/** @type {HTMLDialogElement} */
const dialog = html(
  "dialog",
  { id: "comparison", "aria-label": t("compare.title"), closedby: "any", onclose: stopFollowing },
  html(
    "header.row",
    html("h3", t("compare.title")),
    html("button", { onclick: () => dialog.close() }, t("close")),
  ),
  html("div.row.conclusion", conclusion, stopButton),
  table,
  notes,
  mistakes,
);
find(".page").append(dialog);
comparisonChanged.listen(render);
resultsChanged.listen(render); // for the classes' names, and the encoder in use

export function openComparison() {
  dialog.showModal();
  follow();
}

const renderMistakes = ifChanged(
  () => [chosen, chosen && cellsOf(chosen.encoder), store.appearance],
  listMistakes,
);

function render() {
  if (!dialog.open) return;
  const focused = document.activeElement;
  const home = focused?.closest("tr") ?? conclusion;
  for (const row of rows) row.update();
  table.hidden = notes.hidden = !isScorable();
  table.ariaBusy = `${isScoring()}`;
  stopButton.hidden = !isScoring() || !isScorable();
  setText(conclusion, conclude());
  setText(notes, explain());
  renderMistakes();
  // The keyboard keeps its place when the button that it was on goes.
  if (!focused?.isConnected || focused.closest("[hidden], :disabled")) home.focus();
}

/** @param {string} method */
function methodTitle(method) {
  return t(`${method}.title`);
}

/** @param {string} encoder */
function cellsOf(encoder) {
  return comparison.rows.get(encoder)?.scores?.cells;
}

/** @param {string} encoder @param {string} method */
function isBehind(encoder, method) {
  return comparison.behind[encoder]?.includes(method) ?? false;
}

/** Switches to an encoder, but leaves `auto` on if that has chosen it. @param {Encoder} encoder */
function use(encoder) {
  dialog.close();
  if (results.task?.encoder !== encoder) setSetting("encoder", encoder);
}

/**
 * Builds an encoder's row, which keeps its buttons while only its marks change.
 * @param {Encoder} encoder
 */
function tableRow(encoder) {
  const [action, note] = [html("small"), html("small")];
  const attributes = { title: setup.text[`encoder.${encoder}.note`], onclick: () => use(encoder) };
  const useButton = html("button.use", attributes, html("span", encoderName(encoder)), action);
  const heading = html("th", { scope: "row" }, useButton, note);
  const element = html("tr", { "data-encoder": encoder, tabindex: -1 }, heading);

  /** @type {ReturnType<typeof scoreCell>[]} */
  let cells = [];
  const rebuild = ifChanged(
    () => [comparison.rows.get(encoder)],
    () => {
      const { refused, copies, cells: scores = {} } = comparison.rows.get(encoder)?.scores ?? {};
      cells = METHODS.filter((m) => m in scores).map((m) => scoreCell(encoder, m, scores[m]));
      const unscored =
        !cells.length && html("td.unscored", { colspan: METHODS.length }, status(encoder));
      while (heading.nextSibling) heading.nextSibling.remove();
      fill(element, {}, unscored || cells.map((cell) => cell.element));
      const remarks = [
        refused && t("compare.refused", { count: refused }),
        copies && t("compare.copies", { count: copies }),
      ];
      setText(note, remarks.filter(Boolean).join("\n"));
    },
  );
  const update = () => {
    rebuild();
    const inUse = results.task?.encoder === encoder;
    // A row without scores may still need its download, which has a button of its own.
    fill(useButton, { disabled: !cells.length, "aria-current": inUse });
    setText(action, inUse ? t("compare.inUse") : cells.length ? t("compare.use") : "");
    for (const cell of cells) cell.update();
  };
  return { element, update };
}

/** Says why a row has no scores, and offers to get them. @param {Encoder} encoder */
function status(encoder) {
  const { state = "waiting", message, progress } = comparison.rows.get(encoder) ?? {};
  /** @param {string} label */
  const button = (label) => html("button", { onclick: () => resume(encoder) }, label);
  const megabytes = comparison.megabytes[encoder];
  return html(
    "div.row",
    state === "asking"
      ? button(t("compare.download", { megabytes }))
      : html("span", message ?? t(`compare.${state}`)),
    state === "working" &&
      html("progress", progress?.[1] ? { value: progress[0], max: progress[1] } : {}),
    state === "stopped" && button(t("compare.resume")),
    state === "failed" && button(t("retry")),
  );
}

/** @param {Encoder} encoder @param {string} method @param {import("../core/api").Cell} score */
function scoreCell(encoder, method, { right, total, interval }) {
  // Rounding outwards keeps the interval's promise.
  const [low, high] = [Math.floor(100 * interval[0]), Math.ceil(100 * interval[1])];
  const mark = html("span.behind", BEHIND);
  const onclick = () => {
    chosen = isChosen() ? undefined : { encoder, method };
    render();
    if (!chosen) return;
    mistakes.focus({ preventScroll: true }); // or the rest of the table would lie in between
    mistakes.scrollIntoView({ block: "nearest" });
  };
  const isChosen = () => chosen?.encoder === encoder && chosen.method === method;
  const button = html(
    "button.standing",
    { "data-method": method, onclick },
    html("span", mark, html("strong", `${right} / ${total}`)),
    html("span.range", { style: `--low:${low}%;--high:${high}%;--at:${(100 * right) / total}%` }),
    html("small", `${low}–${high}%`),
  );
  const update = () => {
    mark.hidden = !isBehind(encoder, method);
    const label = t(mark.hidden ? "compare.cell" : "compare.cell.behind", {
      right,
      total,
      low,
      high,
    });
    fill(button, { "aria-label": label, title: label, "aria-expanded": `${isChosen()}` });
  };
  return { element: html("td", button), update };
}

/** Returns as much as the table supports about which is best. */
function conclude() {
  if (!isScorable()) return t("compare.needsExamples");
  if (isScoring()) return t("compare.scoring", { count: comparison.examples.scored.length });
  const scored = ENCODERS.filter((name) => Object.keys(cellsOf(name) ?? {}).length);
  /** @param {string} name */
  const contenders = (name) => METHODS.filter((method) => !isBehind(name, method));
  const left = scored.filter((name) => contenders(name).length);
  if (!left.length) return t("compare.noScores");
  if (scored.every((name) => !comparison.behind[name]?.length)) return t("compare.tooFew");
  const [encoder, methods] = [encoderName(left[0]), contenders(left[0])];
  if (left.length > 1 || (scored.length === 1 && methods.length > 1)) return t("compare.several");
  return t(methods.length > 1 ? "compare.bestEncoder" : "compare.bestCell", {
    encoder,
    method: methodTitle(methods[0]),
  });
}

/** Returns the sentences on how to read the table. */
function explain() {
  const { examples, rows } = comparison;
  const lonely = classesOf(examples).filter((_, n) => examples.classes[n].examples.length === 1);
  const names = lonely.map((entry) => entry.name).join(", ");
  const scores = [...rows.values()].flatMap((row) => row.scores ?? []);
  return [
    t("compare.legend"),
    lonely.length && t("score.unscored", { names, count: lonely.length }),
    scores.some((row) => row.copies) && t("compare.copies.note"),
    scores.some((row) => row.refused) && t("compare.refused.note"),
    store.settings.normalise && t("compare.normalised"),
  ]
    .filter(Boolean)
    .join(" ");
}

/** Lists the chosen cell's mistakes, with the commonest confusion first. */
function listMistakes() {
  const cell = chosen && cellsOf(chosen.encoder)?.[chosen.method];
  mistakes.hidden = !cell;
  if (!chosen || !cell) return setChildren(mistakes);
  const { encoder, method } = chosen;
  const classes = classesOf(comparison.examples);
  const wrong = cell.mistakes.map(({ example, said }) => ({
    ...comparison.examples.scored[example],
    said,
  }));
  const confusions = [...Map.groupBy(wrong, ({ label, said }) => `${label} ${said}`).values()];
  const groups = confusions
    .sort((a, b) => b.length - a.length)
    .map((examples) => {
      const [{ label, said }] = examples;
      const [truth, given] = [classes[label], said === null ? null : classes[said]];
      const title = t(given ? "compare.mistake" : "compare.tie", {
        name: truth.name,
        verdict: given?.name,
        encoder: encoderName(encoder),
      });
      const tiles = examples.map(({ id, picture }) => {
        const onclick = () => {
          use(encoder);
          showOnPad(picture, id);
        };
        const image = html("img", { src: thumbnailOf(picture), alt: "", loading: "lazy" });
        return html("button.tile", { title, "aria-label": title, onclick }, image);
      });
      const caption = [
        tag(truth),
        t(given ? "compare.called" : "compare.tied"),
        given && tag(given),
      ];
      return html("li", html("div.row", caption), html("div.thumbnails", tiles));
    });
  const title = t(wrong.length ? "compare.mistakes" : "compare.noMistakes", {
    encoder: encoderName(encoder),
    method: methodTitle(method),
    count: wrong.length,
  });
  setChildren(mistakes, html("h3", title), html("ul", groups));
}

/** @param {ClassInfo} entry */
function tag(entry) {
  return html("span.row", classAttributes(entry), markerAndName(entry));
}
