/**
 * Files that are dropped or pasted. On a card they are examples, and on the pad or the gallery they
 * are queries. Elsewhere, pictures are queries too, but a folder or a zip is a set of classes.
 */

import { checkLimit } from "../core/client.js";
import { closest, find } from "../core/dom.js";
import { isArchive, manyQueries, takesManyQueries, uploadQuery } from "../core/files.js";
import { reportingErrors } from "../core/page/notices.js";
import { openTab } from "../core/page/tabs.js";
import { moveExample } from "../core/store/actions.js";
import { store } from "../core/store/store.js";
import { labelExamples } from "../core/task.js";
import { t } from "../core/text.js";
import { openExamples, sortPictures, uploadExamples } from "./importing.js";

export const EXAMPLE_TYPE = "application/x-protonet-example";

const FINDER_FILE = /^\.(DS_Store$|_)/;

/** @param {Event} event */
const targetOf = (event) => closest(event.target, ".card, .paper, #gallery");
const showPad = () => find("#playground").hidden && openTab("playground");
const unmark = () => find(".receiving")?.classList.remove("receiving");

export function startDropping() {
  manyQueries.listen(reportingErrors((files) => takeOnPad(sourceOf(files))));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    unmark();
    targetOf(event)?.classList.add("receiving");
  });
  document.addEventListener("dragleave", unmark);
  document.addEventListener("drop", reportingErrors(drop));
  document.addEventListener("paste", ({ clipboardData, target }) => {
    if (!clipboardData?.files.length) return;
    if (target instanceof HTMLInputElement && clipboardData.getData("text/plain")) return;
    showPad();
    uploadQuery([...clipboardData.files]);
  });
}

/** @param {DragEvent} event */
async function drop(event) {
  event.preventDefault();
  unmark();
  const { dataTransfer } = event;
  if (!dataTransfer) return;
  const classId = targetOf(event)?.dataset.class;
  const exampleId = dataTransfer.getData(EXAMPLE_TYPE);
  if (exampleId) return classId && moveExample(exampleId, classId);
  const inGallery = Boolean(closest(event.target, "#gallery"));
  const onPad = closest(event.target, ".paper") && takesManyQueries();
  const take = inGallery ? sortPictures : onPad ? takeOnPad : openExamples;
  if (dataTransfer.files.length) showPad();

  const files = [...dataTransfer.files];
  const entries = [...dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.some((entry) => entry.isDirectory)) {
    const found = new Map();
    for (const entry of entries) await collect(entry, found);
    // A card takes one folder's pictures. A folder of folders is a set of classes.
    const flat =
      entries.length === 1 && [...found.keys()].every((path) => path.split("/").length === 2);
    const visible = [...found.values()].filter((file) => !FINDER_FILE.test(file.name));
    return classId && flat ? uploadExamples(classId, visible) : take(found);
  }
  if (!files.length) throw new Error(t("import.noFile"));
  if (classId) return uploadExamples(classId, files);
  return inGallery || files.some(isArchive) ? take(sourceOf(files)) : uploadQuery(files);
}

/** With no classes to sort into, a folder or zip must be the examples. @param {QuerySource} source */
function takeOnPad(source) {
  const isLoose = source instanceof Map && ![...source.keys()].some((path) => path.includes("/"));
  const canSort = labelExamples(store.classes).classes.length > 1;
  return canSort || isLoose ? sortPictures(source) : openExamples(source);
}

/**
 * Returns the one zip among the files, or else the files as a folder. An iPhone can call every
 * photo image.jpg, so a name that is taken gets a number.
 * @param {File[]} files @returns {QuerySource}
 */
export function sourceOf(files) {
  if (files.some((file) => isArchive(file) && !file.webkitRelativePath)) {
    if (files.length > 1) throw new Error(t("import.oneArchive"));
    return files[0];
  }
  const folder = new Map();
  for (const file of files) {
    const wanted = file.webkitRelativePath || file.name;
    let path = wanted;
    for (let n = 2; folder.has(path); n++) path = wanted.replace(/(\.\w+)?$/, ` (${n})$1`);
    folder.set(path, file);
  }
  return folder;
}

/**
 * Adds every file under an entry to `found`, by path.
 * @param {FileSystemEntry} entry @param {Map<string, File>} found
 */
async function collect(entry, found) {
  checkLimit("FILES", found.size, t("import.folder"));
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return void found.set(file.fullPath.slice(1), await new Promise(file.file.bind(file)));
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const more = () => new Promise(reader.readEntries.bind(reader));
  for (let some = await more(); some.length; some = await more()) {
    for (const child of some) await collect(child, found);
  }
}
