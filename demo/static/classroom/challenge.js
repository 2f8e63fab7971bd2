/** The challenge round's score, and its queries taking turns on the pad. */

import { cellsOf, fill, html, setChildren } from "../core/dom.js";
import { METRICS } from "../core/setup.js";
import { getRecord, isOriginRemoved, previewPad, store } from "../core/store/store.js";
import { metricTitle, t } from "../core/text.js";
import { isDisputed, pendingQueries, scored, winnersOf } from "./challenge-verdicts.js";
import { queries, resetScore, room } from "./room.js";

const TURN = 2500; // milliseconds on the pad, so that the class can read the verdicts

/** @param {AbortSignal} lifetime */
export function challenge(lifetime) {
  const [table, note] = [html("table"), html("p.small")];
  const reset = html("button.quiet", { onclick: resetScore }, t("challenge.restart"));
  const element = html("div.panel.contest", table, note, reset);
  const seen = new Set(queries().map(({ id }) => id));
  let [shownAt, own] = [-TURN, getRecord("pad")];
  const restore = () => getRecord("pad")?.borrowed && previewPad(own);

  function takeTurn() {
    const pad = getRecord("pad");
    if (isOriginRemoved(pad)) restore();
    const fresh = performance.now() - shownAt < TURN ? [] : scored().filter((a) => !seen.has(a.id));
    // What the teacher is drawing or uploading in this view is never taken off the pad.
    if (!fresh.length || store.upload || (pad && pad !== own && !pad.placed)) return;
    const { id, picture } = fresh.find(isDisputed) ?? fresh[0];
    if (!pad?.borrowed) own = pad;
    seen.add(id);
    shownAt = performance.now();
    previewPad({ picture, placed: true, origin: id, borrowed: true });
  }
  const timer = setInterval(takeTurn, 100);
  lifetime.addEventListener("abort", () => {
    clearInterval(timer);
    restore();
  });

  function render() {
    const [all, behind] = [scored(), pendingQueries().length > 0];
    const split = all.filter(isDisputed);
    const rows = Object.entries({ "challenge.all": all, "challenge.splits": split }).map(
      ([key, some]) => {
        const right = METRICS.map(
          (by) => `${some.filter((a) => winnersOf(a)[by] === a.classId).length}`,
        );
        return html(
          "tr",
          html("th", { scope: "row" }, t(key, { count: some.length })),
          cellsOf("td", right),
        );
      },
    );
    const headings = [t("challenge.right"), ...METRICS.map(metricTitle)];
    element.hidden = room()?.round !== "challenge";
    setChildren(table, html("tr", cellsOf("th", headings, { scope: "col" })), rows);
    fill(table, { "aria-busy": String(behind) });
    note.textContent = t("challenge.note");
    reset.disabled = !queries().length;
  }
  return { element, render };
}
