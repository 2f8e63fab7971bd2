/** The challenge round's score, and its queries taking turns on the pad. */

import { METRICS } from "../playground/verdicts.js";
import { isWithdrawn, previewPad, recorded, work } from "../playground/work.js";
import { fill, html } from "../shell/dom.js";
import { t } from "../shell/text.js";
import { isSplit, scored, unjudged, winnersOf } from "./judging.js";
import { queries, resetScore, room } from "./room.js";

const TURN = 2500; // milliseconds on the pad, so that the class can read the verdicts

export function challenge(leaving) {
  const [table, note] = [html("table"), html("p", { class: "small" })];
  const reset = html("button", { class: "quiet", onclick: resetScore }, t("challenge.restart"));
  const element = html("div", { class: "panel contest" }, table, note, reset);
  const seen = new Set(queries().map(({ id }) => id));
  let [shownAt, own] = [-TURN, recorded("pad")];
  const giveBack = () => recorded("pad")?.borrowed && previewPad(own);

  function takeTurn() {
    const pad = recorded("pad");
    if (isWithdrawn(pad)) giveBack();
    const fresh = performance.now() - shownAt < TURN ? [] : scored().filter((a) => !seen.has(a.id));
    // What the teacher is drawing or uploading in this view is never taken off the pad.
    if (!fresh.length || work.upload || (pad && pad !== own && !pad.placed)) return;
    const { id, picture } = fresh.find(isSplit) ?? fresh[0];
    if (!pad?.borrowed) own = pad;
    seen.add(id);
    shownAt = performance.now();
    previewPad({ picture, placed: true, origin: id, borrowed: true });
  }
  const timer = setInterval(takeTurn, 100);
  leaving.addEventListener("abort", () => {
    clearInterval(timer);
    giveBack();
  });

  function render() {
    const [all, behind] = [scored(), unjudged().length > 0];
    const split = all.filter(isSplit);
    const row = (key, some) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, t(key, { count: some.length })),
        METRICS.map((metric) =>
          html("td", {}, String(some.filter((a) => winnersOf(a)[metric] === a.classId).length)),
        ),
      );
    const headings = [t("challenge.right"), ...METRICS.map((metric) => t(`${metric}.title`))];
    element.hidden = room().round !== "challenge";
    table.replaceChildren(
      html(
        "tr",
        {},
        headings.map((text) => html("th", { scope: "col" }, text)),
      ),
      row("challenge.all", all),
      row("challenge.splits", split),
    );
    fill(table, { "aria-busy": String(behind) });
    note.textContent = t("challenge.note");
    reset.disabled = !queries().length;
  }
  return { element, render };
}
