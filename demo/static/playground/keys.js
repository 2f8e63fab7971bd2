/** Keys: 1 to 9 file the pad's picture, and Ctrl+Z undoes the latest stroke or change. */

import { find } from "../shell/dom.js";
import { filePad } from "./actions.js";
import { padIsLatest, undoStroke } from "./pad.js";
import { redo, undo, work } from "./work.js";

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    const { view } = find(".page").dataset;
    if (view !== "playground" && view !== "teacher") return;
    if (event.target.matches?.("input[type=text], select") || find("dialog[open]")) return;
    const [command, key] = [event.ctrlKey || event.metaKey, event.key.toLowerCase()];
    if (command && (key === "z" || key === "y")) {
      event.preventDefault();
      if (event.shiftKey || key === "y") redo();
      else if (padIsLatest()) undoStroke();
      else undo();
    } else if (!command && !event.altKey && !event.repeat && work.classes[key - 1]) {
      filePad(work.classes[key - 1].id);
    }
  });
}
