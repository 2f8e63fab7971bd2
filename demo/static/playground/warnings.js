/** What is amiss with the examples, each with its remedy. */

import { find, html, setChildren } from "../core/dom.js";
import { nameTag } from "../core/pictures.js";
import { onResults, results } from "../core/results.js";
import { setSetting, showOnPad } from "../core/store/actions.js";
import { store } from "../core/store/store.js";
import { classesOf, encoderName } from "../core/task.js";
import { t, tParts } from "../core/text.js";

const SEE_LINES = ["drawing", "paper", "paper-cosine"];

/** It is loaded when first needed. @type {typeof import("./misfiled.js") | undefined} */
let misfiled;

export const startWarnings = () => onResults(() => [results.task, store.appearance], render);

function render() {
  const { task } = results;
  const others = task?.warnings.filter(({ about }) => about !== "misfiled");
  if (!misfiled && others?.length !== task?.warnings.length) loadMisfiled();
  setChildren(
    find("#warnings"),
    task && others?.map((warning) => html("p", words(task, warning))),
    misfiled?.misfiledWarnings(task, render),
  );
}

async function loadMisfiled() {
  const loaded = await import("./misfiled.js");
  await loaded.styled;
  misfiled = loaded;
  render();
}

/** @param {Task} task @param {Task["warnings"][number]} warning */
function words(task, { about, labels, example }) {
  const [a, b] = labels.map((label) => nameTag(classesOf(task)[label]));
  const what = tParts(`warning.${about}`, { a, b, encoder: encoderName(task.encoder) });
  if (about !== "alike" && example !== null) {
    const { picture, id } = task.scored[example];
    const onclick = () => showOnPad(picture, id);
    return [what, " ", html("button", { onclick }, t("warning.show"))];
  }
  // Pen strokes have no colour or size for another encoder to see.
  const files = task.scored.some((e) => labels.includes(e.label) && !e.picture.strokes);
  const blind = SEE_LINES.includes(task.encoder) && t("warning.alike.drawing");
  const onclick = () => setSetting("encoder", "photo");
  const remedy =
    blind && files
      ? html("button", { onclick }, t("warning.use", { encoder: encoderName("photo") }))
      : t("warning.alike.other");
  return [what, " ", blind, " ", remedy];
}
