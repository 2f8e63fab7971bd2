/** Keys: 1 to 9 add the pad's picture to a class, and Ctrl+Z undoes the latest stroke or change. */

import { byTestId, find } from "../core/dom.js";
import { notify } from "../core/page/notices.js";
import { addPadToClass } from "../core/store/actions.js";
import { redo, undo } from "../core/store/history.js";
import { store } from "../core/store/store.js";
import { t } from "../core/text.js";
import { padIsLatest, undoStroke } from "../core/views/pad.js";

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    const { view } = find(".page").dataset;
    if (view !== "playground" && view !== "teacher") return;
    if (document.activeElement?.matches("input[type=text], select") || find("dialog[open]")) return;
    const [command, key] = [event.ctrlKey || event.metaKey, event.key.toLowerCase()];
    if (command && (key === "z" || key === "y")) {
      event.preventDefault();
      if (event.shiftKey || key === "y") runHistory(redo, store.nextStep, "history.redone");
      else if (padIsLatest() && byTestId("pad").offsetParent) undoStroke();
      else runHistory(undo, store.lastStep, "history.undone");
    } else if (view === "playground" && !command && !event.altKey && !event.repeat) {
      const entry = store.classes[Number(key) - 1];
      if (entry && store.camera) store.camera.hold(entry.id, event);
      else if (entry) addPadToClass(entry.id);
    }
  });
}

/**
 * Undoes or redoes. The teacher's view has no cards to show the change, so a notice names it.
 * @param {() => void} move @param {object | undefined} step @param {string} message
 */
function runHistory(move, step, message) {
  move();
  if (step && find(".page").dataset.view === "teacher")
    notify("change", t(message, step), { seconds: 6 });
}
