/** The menus along the top, and Undo and Redo. */

import { byTestId, chooseFiles, fill, find, findInput, html, onFiles } from "../core/dom.js";
import { isArchive, saveProject, shareLink } from "../core/files.js";
import { menuHeading, menuItem } from "../core/page/menus.js";
import { confirmDialog, notify } from "../core/page/notices.js";
import { setup } from "../core/setup.js";
import { redo, undo } from "../core/store/history.js";
import { store, storeChanged } from "../core/store/store.js";
import { localName, t } from "../core/text.js";
import { exportClassifier, exportFile } from "./exporting.js";
import { openFolder, openSet, openZip } from "./importing.js";
import { eraseStoredData } from "./storage-notices.js";

export function startToolbar() {
  onFiles(findInput('[data-testid="open-project"]'), ([file]) => openZip(file));
  byTestId("save-project").onclick = saveProject;
  find("#undo").onclick = undo;
  find("#redo").onclick = redo;
  fill(find("#sets-menu"), {}, setsMenu());
  fill(find("#more-menu"), {}, moreMenu());
  nameMoreMenu();
  storeChanged.listen(render);
  render();
}

/** @param {string} key @param {() => void} action */
const item = (key, action) => menuItem(t(key), t(`${key}.note`), action);

function setsMenu() {
  /** @param {boolean} offline */
  const sets = (offline) =>
    setup.sets
      .filter((set) => set.offline === offline)
      .map(({ name, categories }) =>
        item(`sets.${name}`, () => (categories ? askCategories(name) : openSet(name))),
      );
  return [
    [menuHeading(t("sets.offline")), sets(true)],
    [menuHeading(t("sets.public")), sets(false)],
    menuHeading(t("sets.own")),
    item("sets.folder", () => chooseFiles({ webkitdirectory: "" }, takeFolder)),
    item("sets.zip", chooseZip),
    item("sets.merge", () => chooseZip(true)),
  ];
}

const chooseZip = (merge = false) =>
  chooseFiles({ accept: ".zip,.tm" }, ([file]) => openZip(file, merge));

/**
 * Opens a chosen folder. iOS before 18.4 claims to offer folders but gives a file, which shows
 * only in its having no path. @param {File[]} files
 */
function takeFolder(files) {
  const [first] = files;
  if (first.webkitRelativePath)
    openFolder(new Map(files.map((file) => [file.webkitRelativePath, file])));
  else if (isArchive(first)) openZip(first);
  else {
    const actions = { [t("sets.zip")]: chooseZip };
    notify("problem", t("import.noFolders"), { tone: "problem", actions });
  }
}

/** @param {string} set */
async function askCategories(set) {
  const input = html("input", {
    type: "text",
    placeholder: t("quickdraw.placeholder"),
    "aria-label": t("quickdraw.label"),
  });
  const names = () =>
    input.value
      .split(/[,，、]/)
      .map((name) => name.trim())
      .filter(Boolean);
  const select = html(
    "select",
    { "aria-label": t("quickdraw.browse") },
    html("option", { value: "" }, t("quickdraw.browse")),
    setup.categories.map((name) => html("option", { value: name }, localName(name))),
  );
  select.onchange = () => {
    input.value = [...names(), select.value].join(", ");
    select.value = "";
  };
  const content = [html("p", t("quickdraw.help")), input, select];
  if (await confirmDialog(t(`sets.${set}`), content, t("quickdraw.load"))) openSet(set, names());
}

/** A phone's bar has no room for the whole name. */
function nameMoreMenu() {
  const phone = matchMedia("(max-width: 700px)");
  const name = () => {
    find('[data-text="more.menu"]').textContent = t(phone.matches ? "more.short" : "more.menu");
  };
  phone.addEventListener("change", name);
  name();
}

function moreMenu() {
  /** @param {"map" | "plane"} what */
  const figure = (what) => {
    const title = t(`export.${what}`);
    const formats = /** @type {const} */ (["png", "svg", "pdf"]).map((format) => {
      const name = format.toUpperCase();
      return menuItem(name, null, () => exportFile(what, format), {
        "aria-label": `${title}: ${name}`,
      });
    });
    return [menuHeading(title), html("div.row", formats)];
  };
  return [
    item("export.classifier", exportClassifier),
    item("link", shareLink),
    figure("map"),
    figure("plane"),
    menuHeading(t("export.numbers")),
    item("export.results", () => exportFile("results")),
    item("export.embeddings", () => exportFile("embeddings")),
    menuHeading(t("forget.heading")),
    item("forget", eraseStoredData),
  ];
}

function render() {
  for (const [id, step] of Object.entries({ undo: store.lastStep, redo: store.nextStep }))
    fill(find(`#${id}`), { disabled: !step, title: step && t(`history.${id}.title`, step) });
}
