/**
 * Leads a newcomer to draw, add a class, meet a disagreement and see why. One prompt at a time
 * stands in for the pad's heading. Which one follows from the work, so no step must be done twice.
 */

import { byTestId, fill, find, html, setText } from "../core/dom.js";
import { results, resultsChanged } from "../core/results.js";
import { classFromPad } from "../core/store/actions.js";
import { getRecord, put, store } from "../core/store/store.js";
import { t } from "../core/text.js";
import { metricsDisagree } from "../core/views/explanation.js";

/** What each prompt's button does. The first has none, as only the pad can answer it. */
const ACTIONS = {
  draw: null,
  teach: teachAndReturn,
  disagree: () => find("#find-disagreement").click(),
  why: () => byTestId("why").click(),
};

/** On a phone, naming the new class scrolls the next prompt out of sight, so this brings it back. */
async function teachAndReturn() {
  await classFromPad();
  const comeBack = (/** @type {Event} */ event) =>
    Reflect.get(event, "relatedTarget") || find("#prompt").scrollIntoView({ block: "nearest" });
  document.activeElement?.addEventListener("blur", comeBack, { once: true });
}

/** @returns {keyof typeof ACTIONS | null} */
function currentPrompt() {
  // Whoever has replaced the opening example has found their own way.
  const [opening, own] = [true, false].map((wanted) =>
    store.classes.filter(({ id }) => id.startsWith("starter-") === wanted),
  );
  if (getRecord("prompted") || !opening.length || store.camera) return null;
  if (!own.some((entry) => entry.examples.length))
    return store.pad && !store.pad.placed ? "teach" : "draw";
  return results.answer && metricsDisagree(results.answer) ? "why" : "disagree";
}

export function startPrompts() {
  const finish = () => put([["prompted", true]]);
  const [text, action] = [html("span", { role: "status" }), html("button.primary")];
  const skip = html("button.quiet", { "aria-label": t("prompt.skip"), onclick: finish }, "×");
  const prompt = html("div", { id: "prompt", hidden: "" }, text, action, skip);
  find(".query > .step").append(prompt);

  const render = () => {
    const name = currentPrompt();
    if (name === (prompt.dataset.name ?? null)) return;
    if (!name && prompt.contains(document.activeElement)) byTestId("why").focus();
    fill(prompt, { "data-name": name }).hidden = !name;
    if (!name) return;
    setText(text, t(`prompt.${name}`));
    action.hidden = !ACTIONS[name];
    // The second half of a double click would take the next prompt's step.
    action.onclick = ({ detail }) => detail < 2 && ACTIONS[name]?.();
    if (ACTIONS[name]) setText(action, t(`prompt.${name}.action`));
  };
  resultsChanged.listen(render); // which follows every change to the store and the pad
  byTestId("why").addEventListener("click", () => currentPrompt() === "why" && finish());
}
