/** The challenge round's score, and its queries taking turns on the pad. */

import { METRICS } from "../playground/verdicts.js";
import { previewPad, recorded, work } from "../playground/work.js";
import { html } from "../shell/dom.js";
import { t } from "../shell/text.js";
import { arrivals, isQuery, isSplit, remove, room } from "./room.js";

const TURN = 2500; // milliseconds on the pad, so that the class can read the verdicts

const judged = () =>
  arrivals().filter((arrival) => isQuery(arrival) && arrival.verdicts?.euclidean);

export function challenge(leaving) {
  const [table, splits] = [html("table"), html("p", { class: "small" })];
  const restart = () => remove(arrivals().filter(isQuery));
  const element = html(
    "div",
    { class: "panel contest" },
    table,
    splits,
    html("button", { class: "quiet", onclick: restart }, t("challenge.restart")),
  );
  const seen = new Set(judged().map(({ id }) => id));
  let [shownAt, own] = [-TURN, work.pad];
  const giveBack = () => work.pad?.arrival && previewPad(own);

  function takeTurn() {
    if (!isQuery(recorded(`arrival:${work.pad?.arrival}`) ?? {})) giveBack();
    const fresh = performance.now() - shownAt < TURN ? [] : judged().filter((a) => !seen.has(a.id));
    // What the teacher is drawing in this view is never taken off the pad.
    if (!fresh.length || (work.pad && work.pad !== own && !work.pad.placed)) return;
    const { id, picture } = fresh.find(isSplit) ?? fresh[0];
    if (!work.pad?.arrival) own = work.pad;
    seen.add(id);
    shownAt = performance.now();
    previewPad({ picture, placed: true, arrival: id });
  }
  const timer = setInterval(takeTurn, 100);
  leaving.addEventListener("abort", () => {
    clearInterval(timer);
    giveBack();
  });

  function render() {
    const all = judged();
    const split = all.filter(isSplit);
    const row = (key, some) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, t(key, { count: some.length })),
        METRICS.map((metric) =>
          html("td", {}, String(some.filter((a) => a.verdicts[metric] === a.classId).length)),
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
    splits.textContent = t("challenge.note");
  }
  return { element, render };
}
