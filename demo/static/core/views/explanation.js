/** One plain sentence on why the verdicts agree or differ, from this case's own numbers. */

import { fill, find, html, setText } from "../dom.js";
import { nameTag } from "../pictures.js";
import { rivalMeasures } from "../plots/plane.js";
import { refreshTask, results } from "../results.js";
import { ifChanged } from "../signals.js";
import { classFromPad } from "../store/actions.js";
import { store } from "../store/store.js";
import { classesOf } from "../task.js";
import { formatPair, t, tParts } from "../text.js";

/** @typedef {{tone?: string, lead?: Child, text: Child}} Explanation */

/** Returns the answer whose names are shown. With the camera it may be an earlier frame's. */
export const namedAnswer = () => results.answer && (results.held ?? results.answer);

/** Returns a string that changes with a metric's verdict. @param {Answer | null} answer @param {Metric} metric */
export function headline(answer, metric) {
  if (!answer) return "";
  const { winner, tied } = answer.verdicts[metric];
  return [answer.unfamiliar, ...[winner, ...tied].map((n) => answer.task.classes[n].id)].join();
}

// The camera's sentence has no numbers. It stays put, so that it can be read and its buttons pressed.
export const explain = ifChanged(
  () => [store.camera && namedAnswer() ? results.held : {}, store.appearance],
  render,
);

function render() {
  const answer = namedAnswer();
  const { tone = "", lead, text } = answer ? reasoning(answer) : hint();
  const box = find("#explanation");
  fill(box, { "data-tone": tone });
  box.replaceChildren(html("p", lead && html("strong", lead, " "), text));
  if (answer?.unfamiliar && find('.page[data-view="playground"]')) box.append(remedies());
  // Only the lead is read aloud, and only when it changes.
  const spoken = box.querySelector("strong")?.textContent ?? "";
  setText(find("#announcement"), spoken);
}

/** @returns {Explanation} */
function hint() {
  if (results.problem) {
    const retry = html("button.quiet", { onclick: refreshTask }, t("retry"));
    return { tone: "problem", lead: t("hint.problem"), text: [results.problem, " ", retry] };
  }
  const working = store.pad || store.camera ? "hint.working" : "hint.draw";
  if (results.room) return { text: t(results.room.hint ?? working) };
  const filled = store.classes.filter((entry) => entry.examples.length).length;
  if (store.camera && !filled) return { text: t("live.hint") };
  return { text: t(["hint.classes", "hint.oneClass"][filled] ?? working) };
}

function showStrictness() {
  const slider = find('[name="strictness"]');
  slider.closest("details")?.setAttribute("open", "");
  slider.focus();
}

const remedies = () =>
  html(
    "div.remedies",
    html("button", { onclick: classFromPad }, t("why.newClass")),
    html("button.quiet", { onclick: showStrictness }, t("why.strictness")),
  );

/** Tells whether the two metrics choose different classes. @param {Answer} answer */
export const metricsDisagree = ({ plane }) => ["longer", "shorter"].includes(plane.reason);

/** @param {import("../api").UnevenShots} uneven */
function unevenMeasures({ shots: [shotsA, count], noise }) {
  const [noiseA, noiseB] = formatPair(noise);
  return { shotsA, count, noiseA, noiseB };
}

/** @param {Answer} answer @returns {Explanation} */
function reasoning(answer) {
  const { plane, task, unfamiliar, foreign } = answer;
  const [a, b] = plane.rivals.map(({ label }) => nameTag(classesOf(task)[label]));
  const measures = rivalMeasures(plane).flatMap((rival, n) =>
    Object.entries(rival).map(([name, value]) => [name + "AB"[n], value]),
  );
  const values = { a, b, ...Object.fromEntries(measures) };
  const disputed = metricsDisagree(answer);
  const measured = plane.uneven
    ? tParts("why.uneven", { ...values, ...unevenMeasures(plane.uneven) })
    : tParts(`why.${plane.reason}`, values);
  const text = store.camera ? t("live.steadied") : measured;
  const lead = tParts(`why.${disputed ? "disputed" : plane.reason}.lead`, values);
  if (!unfamiliar) return { tone: disputed ? "disputed" : "", lead, text };
  if (disputed && !foreign)
    return { tone: "disputed unfamiliar", lead: t("why.farAndDisputed.lead"), text };
  const why = t(foreign ? `why.foreign.${foreign}` : "why.far");
  return { tone: "unfamiliar", lead: t("why.far.lead"), text: why };
}
