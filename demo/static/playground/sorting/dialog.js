/** The dialog that tests and sorts many pictures. */

import {
  closest,
  fill,
  find,
  html,
  loadStylesheets,
  onFiles,
  setChildren,
  setText,
} from "../../core/dom.js";
import { closeMenus } from "../../core/page/menus.js";
import { dismiss, reportingErrors } from "../../core/page/notices.js";
import { results } from "../../core/results.js";
import { ifChanged } from "../../core/signals.js";
import { redo, undo } from "../../core/store/history.js";
import { store } from "../../core/store/store.js";
import { classesOf, encoderName } from "../../core/task.js";
import { t, translate } from "../../core/text.js";
import { sourceOf } from "../dropping.js";
import { openExamples, sortPictures, splitOffers } from "../importing.js";
import { downloadCsv, downloadZip } from "./downloads.js";
import {
  allQueries,
  gallery,
  galleryChanged,
  isSorting,
  problemOf,
  refresh,
  resume,
  setPile,
  stop,
  waiting,
} from "./gallery.js";
import { marksView, renderMarks } from "./marks.js";
import { listPile } from "./pile.js";
import { classTag, renderShelves } from "./shelves.js";

const styled = loadStylesheets(import.meta.url, ["gallery"]);

/** @param {string} label @param {() => unknown} onclick */
const button = (label, onclick) => html("button", { onclick }, label);

/** @param {string} label @param {Record<string, string>} attributes */
function chooser(label, attributes) {
  const take = reportingErrors((/** @type {File[]} */ files) => sortPictures(sourceOf(files)));
  const input = onFiles(html("input", { type: "file", ...attributes }), take);
  return html("label.button", html("span", label), input);
}

const title = html("h3");
const status = html("p", { "data-testid": "sort-status", tabindex: -1 });
const announcement = html("p.unseen", { role: "status" });
const progress = html("progress", { "aria-label": t("sort.title") });
const stopButton = button(t("compare.stop"), stop);
const resumeButton = button(t("sort.resume"), resume);
const downloads = html(
  "div.row",
  button(t("sort.csv"), downloadCsv),
  button(t("sort.zip"), downloadZip),
);
const offers = html("div.row");
const choosers = html(
  "div.row.choosers",
  chooser(t("sort.choose"), { multiple: "", "data-testid": "sort-files" }),
  chooser(t("sort.chooseFolder"), { webkitdirectory: "", "data-testid": "sort-folder" }),
  offers,
);
const invitation = html(
  "div.invitation",
  html("p", t("sort.help")),
  html("p", t("sort.help.test")),
);
const remark = html("div.row.remark");
const shelves = html("div.shelves", { "data-testid": "gallery" });
const [unreadSummary, unreadList] = [html("summary"), html("ul.small")];
const unread = html("details", unreadSummary, unreadList);
const legend = html("p.small.legend", t("sort.legend"), " ", t("sort.reload"));
const content = html("div", remark, marksView, legend, shelves, unread);
/** @type {HTMLDialogElement} */
const dialog = html(
  "dialog",
  { id: "gallery", "aria-label": t("sort.title"), onclose, onkeydown },
  html(
    "header",
    html(
      "div.row",
      title,
      button(t("close"), () => dialog.close()),
    ),
    html("div.row.status", status, progress, stopButton, resumeButton, downloads),
  ),
  announcement,
  invitation,
  content,
  choosers,
);
find(".page").append(dialog);
galleryChanged.listen(render);
// What has been read would have to be read again.
addEventListener("beforeunload", (event) => isReading() && event.preventDefault());

/** The source that was given last, which a slower one must not replace. @type {unknown} */
let latest;

/** @param {QuerySource} [source] @param {string} [split] */
export async function openGallery(source, split) {
  if (source) {
    latest = source;
    const pile = await listPile(source, split);
    if (latest !== source) return;
    if (!pile) return importInstead(source);
    setPile(pile);
    dialog.scrollTop = 0;
  }
  await styled;
  dismiss("splits");
  if (!dialog.open) dialog.showModal();
  dialog.append(find("#notices")); // behind the dialog, they could be neither read nor clicked
  const splits = Object.entries(splitOffers);
  setChildren(
    offers,
    splits.map(([label, action]) => button(label, action)),
  );
  gallery.shown = true;
  refresh();
}

function onclose() {
  if (dialog.open) return; // it has been opened again since
  closeMenus();
  find(".page").append(find("#notices"));
  gallery.shown = false;
  render();
}

/** Ctrl+Z takes back only what was done here, as the rest is out of sight. @param {KeyboardEvent} event */
function onkeydown(event) {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  const forwards = event.shiftKey || key === "y";
  const label = (forwards ? store.nextStep : store.lastStep)?.label;
  if (label instanceof Object && label.key.startsWith("sort.did.")) (forwards ? redo : undo)();
}

/** @param {QuerySource} source */
function importInstead(source) {
  dialog.close();
  if (source === gallery.pile?.source) setPile(undefined);
  return openExamples(source);
}

function isReading() {
  return isSorting() && waiting().some(({ read }) => !read);
}

function render() {
  const total = allQueries().filter(({ stopped }) => !stopped).length;
  const counts = { done: total - waiting().length, total, count: allQueries().length };
  const opener = !gallery.pile ? "sort.open" : isReading() ? "sort.progress" : "sort.reopen";
  setText(find("#open-gallery"), t(opener, counts));
  if (!dialog.open) return;

  const { pile, sorted, problem } = gallery;
  const working = isSorting() && counts.done < total && results.task !== null;
  const restoreFocus = noteFocus();
  const name = [pile?.title, pile?.split].filter(Boolean).join(" › ");
  setText(title, name ? t("sort.titled", { name }) : t("sort.title"));
  setText(status, working ? t("sort.progress", counts) : summary());
  if (!isSorting()) setText(announcement, summary());
  fill(progress, { value: counts.done, max: total, hidden: !working });
  stopButton.hidden = !working;
  resumeButton.hidden = working || !(problem || total < counts.count);
  downloads.hidden = working || !sorted?.queries.length;
  invitation.hidden = Boolean(pile);
  content.hidden = !pile;
  content.ariaBusy = `${isSorting()}`;
  renderSorted();
  renderUnread();
  restoreFocus();
}

function summary() {
  const { pile, sorted, problem } = gallery;
  if (!pile) return "";
  if (problem) return problem;
  if (!results.task) return results.problem ?? t(results.busy ? "hint.working" : "hint.classes");
  if (!sorted) return t("hint.working");
  const [count, total] = [sorted.queries.length, pile.queries.length + pile.skipped.length];
  const values = { count, total, encoder: encoderName(sorted.task.encoder) };
  if (pile.queries.some(({ stopped }) => stopped)) return t("sort.stopped", values);
  return t(count < total ? "sort.partly" : "sort.done", values);
}

const renderSorted = ifChanged(
  () => [gallery.pile, gallery.sorted],
  () => {
    const { pile, sorted } = gallery;
    setChildren(remark, pile && remarks(pile, sorted));
    marksView.hidden = !sorted?.test;
    shelves.hidden = legend.hidden = !sorted?.queries.length;
    if (!sorted) return;
    if (sorted.test) renderMarks(sorted, sorted.test);
    const classes = classesOf(sorted.task);
    const groups = sorted.groups.map(({ group, pictures }) =>
      typeof group === "number"
        ? { id: classes[group].id, heading: classTag(classes[group]), pictures }
        : {
            id: group,
            heading: t(`sort.${group}`),
            note: t(`sort.${group}.note`),
            pictures,
            says: "nearest",
          },
    );
    renderShelves(shelves, groups, sorted);
  },
);

/** Says why pictures that seem to have labels are not a test. @param {Pile} pile @param {Sorted} [sorted] */
function remarks({ source, split, queries, unlabelled }, sorted) {
  if (unlabelled) return html("p", t("sort.noTest.layout", { why: unlabelled }));
  const labels = new Set(queries.map(({ label }) => label).filter(Boolean));
  // Someone who meant to import a set can say so without waiting for it to be sorted.
  const isSet = labels.size > 1 && !sorted?.test;
  const noTest = isSet && sorted?.whole && sorted.queries.length;
  const text = [split && t("sort.oneSplit", { split }), noTest && t("sort.noTest")];
  return [
    html("p", text.filter(Boolean).join(" ")),
    isSet && button(t("sort.import"), () => importInstead(source)),
  ];
}

const problems = () => [
  ...allQueries().flatMap((query) => problemOf(query) ?? []),
  ...(gallery.pile?.skipped ?? []),
];

const renderUnread = ifChanged(
  () => [gallery.pile, results.task?.encoder, problems().length],
  () => {
    const lines = problems().map((line) => html("li", translate(line)));
    unread.hidden = !lines.length;
    setText(unreadSummary, t("sort.unread", { count: lines.length }));
    setChildren(unreadList, lines);
  },
);

/** Returns what keeps the keyboard's place, if the picture or the button that it is on goes. */
function noteFocus() {
  const focused = document.activeElement;
  const row = closest(focused, ".pictures");
  const place = [...(row?.children ?? [])].indexOf(/** @type {Element} */ (focused));
  return () => {
    const gone = !focused?.isConnected || focused.closest("[hidden]");
    if (!gone && focused === document.activeElement) return;
    const next = row?.isConnected ? (row.children[place] ?? row.lastElementChild) : null;
    const near = next ?? (row && shelves.querySelector(".query")) ?? status;
    closest(gone ? near : focused)?.focus({ preventScroll: true });
  };
}
