/** The Classroom tab. "#classroom/CODE" is a student's; "#classroom" the lobby or the teacher's. */

import { previewPad, work, workChanged } from "../playground/work.js";
import { find, styled } from "../shell/dom.js";
import { showView } from "../shell/tabs.js";
import { startHosting } from "./hosting.js";
import { judged } from "./judging.js";
import { lobby, tidyCode } from "./lobby.js";
import { isOpen, room } from "./room.js";
import { student } from "./student.js";
import { teacher } from "./teacher.js";

// In the order of the cascade.
const SHEETS = ["classroom", "lobby", "teacher", "student"];
await Promise.all(SHEETS.map((name) => styled(new URL(`${name}.css`, import.meta.url))));

let [shown, view, leaving] = [null, null, new AbortController()];

export function followAddress() {
  const address = location.hash.match(/^#classroom\/?(.*)/);
  const code = address && tidyCode(address[1]);
  const role = address && (code ? "student" : isOpen() ? "teacher" : "lobby");
  const wanted = `${role} ${code ?? room()?.code}`;
  if (wanted !== shown) {
    shown = wanted;
    leaving.abort();
    leaving = new AbortController();
    const { signal } = leaving;
    const views = { student: () => student(code, signal), teacher: () => teacher(signal), lobby };
    view = views[role]?.();
    find("#classroom").replaceChildren(...(view?.elements ?? []));
    // A newcomer's sample query is not theirs to send, and a room leaves no example out.
    const isSample = !work.lastStep && work.pad?.placed && work.pad.picture.strokes;
    if (code && (isSample || work.pad?.heldOut)) previewPad();
  }
  if (role) showView(role);
  view?.render();
}

workChanged.listen(followAddress);
judged.listen(() => view?.render());
startHosting();
