/** One plain sentence on why the verdicts agree or differ, from this case's own numbers. */

import { fill, find, html, write } from "../shell/dom.js";
import { figures, phrase, t } from "../shell/text.js";
import { classFromPad } from "./actions.js";
import { showStrictness } from "./encoder-menu.js";
import { classAt, insight, refreshAll } from "./insight.js";
import { nameTag } from "./pictures.js";
import { work } from "./work.js";

export function explain() {
  const [tone, lead, ...rest] = insight.answer ? reasoning(insight.answer) : hint();
  const box = find("#explanation");
  fill(box, { "data-tone": tone });
  box.replaceChildren(html("p", {}, lead && html("strong", {}, lead, " "), ...rest));
  if (insight.answer?.unfamiliar && find('.page[data-view="playground"]')) box.append(remedies());
  // Only the lead is read aloud, and only when it changes.
  const spoken = box.querySelector("strong")?.textContent ?? "";
  write(find("#announcement"), spoken);
}

function hint() {
  if (insight.problem) {
    const retry = html("button", { class: "quiet", onclick: refreshAll }, t("retry"));
    return ["problem", t("hint.problem"), insight.problem, " ", retry];
  }
  const working = work.pad ? "hint.working" : "hint.draw";
  if (insight.room) return ["", null, t(insight.room.hint ?? working)];
  const filled = work.classes.filter((entry) => entry.examples.length).length;
  if (filled < 2) return ["", null, t(filled ? "hint.oneClass" : "hint.classes")];
  return ["", null, t(working)];
}

const remedies = () =>
  html(
    "div",
    { class: "remedies" },
    html("button", { onclick: classFromPad }, t("why.newClass")),
    html("button", { class: "quiet", onclick: showStrictness }, t("why.strictness")),
  );

function reasoning({ plane: { rivals, reason }, task, unfamiliar, foreign }) {
  const [a, b] = rivals.map((rival) => nameTag(classAt(task, rival.label)));
  const values = { a, b };
  for (const measure of ["distance", "angle", "length"]) {
    [values[`${measure}A`], values[`${measure}B`]] = figures(
      ...rivals.map((rival) => rival[measure]),
    );
  }
  const disputed = reason === "longer" || reason === "shorter";
  const why = phrase(`why.${reason}`, values);
  const lead = phrase(`why.${disputed ? "disputed" : reason}.lead`, values);
  if (!unfamiliar) return [disputed ? "disputed" : "", lead, why];
  if (disputed && !foreign) return ["disputed unfamiliar", t("why.farAndDisputed.lead"), why];
  return ["unfamiliar", t("why.far.lead"), t(foreign ? `why.foreign.${foreign}` : "why.far")];
}
