/** What is amiss with the examples, each with its remedy. */

import { find, html } from "../shell/dom.js";
import { phrase, t } from "../shell/text.js";
import { placeOnPad, setSetting } from "./actions.js";
import { classAt, insight, insightChanged } from "./insight.js";
import { nameTag } from "./pictures.js";
import { encoderName } from "./task.js";
import { work } from "./work.js";

export function startWarnings() {
  let shown = {};
  insightChanged.listen(() => {
    const { task } = insight;
    if (task === shown.task && work.looks === shown.looks) return;
    shown = { task, looks: work.looks };
    const lines = (task?.warnings ?? []).map((warning) => html("p", {}, ...words(task, warning)));
    find("#warnings").replaceChildren(...lines);
  });
}

/**
 * @param {import("./task.js").Task} task
 * @param {{about: string, labels: number[], example: number | null}} warning
 */
function words(task, { about, labels, example }) {
  const [a, b] = labels.map((label) => nameTag(classAt(task, label)));
  const what = phrase(`warning.${about}`, { a, b, encoder: encoderName(task.encoder) });
  if (about !== "alike") {
    const { picture, id } = task.scored[example];
    const onclick = () => {
      placeOnPad(picture, id);
      find(".paper").scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    return [what, " ", html("button", { onclick }, t("warning.show"))];
  }
  // Pen strokes have no colour or size for another encoder to see.
  const files = task.scored.some((e) => labels.includes(e.label) && !e.picture.strokes);
  const blind = task.encoder === "drawing" && t("warning.alike.drawing");
  const onclick = () => setSetting("encoder", "photo");
  const remedy =
    blind && files
      ? html("button", { onclick }, t("warning.use", { encoder: encoderName("photo") }))
      : t("warning.alike.other");
  return [what, " ", blind, " ", remedy];
}
