/**
 * The Classroom tab. "#classroom/CODE" shows a student's view, and "#classroom" the lobby or the
 * teacher's view.
 */

import { find, loadStylesheets } from "../core/dom.js";
import { showView } from "../core/page/tabs.js";
import { previewPad, store, storeChanged } from "../core/store/store.js";
import { verdictsChanged } from "./challenge-verdicts.js";
import { lobby, parseRoomCode } from "./lobby.js";
import { isOpen, room } from "./room.js";
import { student } from "./student.js";
import { teacher } from "./teacher.js";
import { startTeacherSync } from "./teacher-sync.js";

await loadStylesheets(import.meta.url, ["classroom", "lobby", "teacher", "student"]);

/** @type {{elements: Element[], render: () => void} | null} */
let view = null;
let [shown, lifetime] = ["", new AbortController()];

export function followAddress() {
  const address = location.hash.match(/^#classroom\/?(.*)/);
  const code = address && parseRoomCode(address[1]);
  const role = address && (code ? "student" : isOpen() ? "teacher" : "lobby");
  const wanted = `${role} ${code ?? room()?.code}`;
  if (wanted !== shown) {
    shown = wanted;
    lifetime.abort();
    lifetime = new AbortController();
    const { signal } = lifetime;
    if (code) view = student(code, signal);
    else view = role && (role === "teacher" ? teacher(signal) : lobby());
    find("#classroom").replaceChildren(...(view?.elements ?? []));
    // A student's pad is cleared of the sample query, and of an example that was held out.
    const isSample = !store.lastStep && store.pad?.placed && store.pad.picture.strokes;
    if (code && (isSample || store.pad?.heldOut)) previewPad();
  }
  if (role) showView(role);
  view?.render();
}

storeChanged.listen(followAddress);
verdictsChanged.listen(() => view?.render());
startTeacherSync();
