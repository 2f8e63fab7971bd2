/** Keys: 1 to 9 file the pad's picture, and Ctrl+Z undoes the latest stroke or change. */

import { byTestId, find } from "../shell/dom.js";
import { notify } from "../shell/notices.js";
import { t } from "../shell/text.js";
import { filePad } from "./actions.js";
import { redo, undo } from "./history.js";
import { padIsLatest, undoStroke } from "./pad.js";
import { work } from "./work.js";

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    const { view } = find(".page").dataset;
    if (view !== "playground" && view !== "teacher") return;
    if (document.activeElement?.matches("input[type=text], select") || find("dialog[open]")) return;
    const [command, key] = [event.ctrlKey || event.metaKey, event.key.toLowerCase()];
    if (command && (key === "z" || key === "y")) {
      event.preventDefault();
      if (event.shiftKey || key === "y") travel(redo, work.nextStep, "history.redone");
      else if (padIsLatest() && byTestId("pad").offsetParent) undoStroke();
      else travel(undo, work.lastStep, "history.undone");
    } else if (view === "playground" && !command && !event.altKey && !event.repeat) {
      const entry = work.classes[Number(key) - 1];
      if (entry) filePad(entry.id);
    }
  });
}

/** The teacher's view has no cards to show what a step changed, so a notice says it. */
function travel(move, step, message) {
  move();
  if (step && find(".page").dataset.view === "teacher")
    notify("change", t(message, step), { seconds: 6 });
}
