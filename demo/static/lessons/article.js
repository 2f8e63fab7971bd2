/** One lesson on the page: its parts, its question to predict, and its code. */

import { fill, html } from "../shell/dom.js";
import { t } from "../shell/text.js";
import { addressOf, writeAddress } from "./address.js";
import { prediction } from "./prediction.js";
import { prose } from "./prose.js";
import { Scene } from "./scene.js";

export function article(lesson, views, signal) {
  const scenes = [];
  const parts = lesson.parts.map((words) => {
    const scene = new Scene(lesson, words.scene, signal);
    scenes.push(scene);
    scene.changed.listen(() => writeAddress(lesson.name, scenes));
    return part(words, scene, views[words.scene](scene));
  });
  const { next } = lesson;
  return html(
    "article",
    {},
    html("p", { class: "small" }, `${t("lesson.number", lesson)} · ${lesson.title}`),
    html("h2", { tabindex: -1 }, lesson.question),
    parts,
    html("div", { class: "closing" }, prediction(lesson, scenes), code(lesson.code)),
    html(
      "a",
      { class: "button primary", href: next ? addressOf(next.name) : "#playground" },
      `${next ? t("lesson.next", next) : t("lesson.last")} →`,
    ),
  );
}

/**
 * A view has a `picture`, its `controls`, and `draw(state, reply)`. That returns the live values
 * which the reply has not printed, and as `variant` the name or names of the sentences that apply.
 */
function part(words, scene, view) {
  const variants = (words.variants ?? []).map(({ when, text }) =>
    prose(text, { "data-when": when, hidden: "" }),
  );
  const problem = html("p", { class: "trouble", role: "alert" });
  const startAgain = () => {
    view.onReset?.();
    scene.set(scene.defaults);
  };
  const reset = html("button", { class: "quiet", onclick: startAgain }, t("lesson.reset"));
  const controls = html("div", { class: "controls" }, view.controls ?? [], reset);
  const picture = html("div", { class: "picture" }, view.picture);
  const formula = words.formula && prose(words.formula, { class: "passage formula" });
  const element = html(
    "section",
    { "data-scene": scene.name, "aria-label": words.heading, "aria-busy": "true" },
    html("div", { class: "lead" }, html("h3", {}, words.heading), prose(words.text)),
    html("figure", { class: "panel" }, exampleNotice(scene, controls, picture), controls, problem, picture),
    html(
      "div",
      { class: "working" },
      variants,
      formula,
      (words.unfold ?? []).map(({ title, deeper }) =>
        html("details", {}, html("summary", {}, title), prose(deeper)),
      ),
    ),
  );
  const draw = () => {
    problem.textContent = scene.problem ?? "";
    element.classList.toggle("refused", Boolean(scene.problem));
    const nothingToShow = Boolean(scene.problem) && !scene.shown;
    for (const block of [picture, formula]) if (block) block.hidden = nothingToShow;
    if (!scene.shown) return variants.forEach((block) => (block.hidden = true));
    if (!element.isConnected) return;
    const { state, reply } = scene.shown;
    const { variant, ...live } = { ...reply.printed, ...view.draw(state, reply) };
    const applying = [variant].flat().map(String);
    for (const block of variants) block.hidden = !applying.includes(block.dataset.when);
    for (const slot of element.querySelectorAll("[data-live]"))
      slot.textContent = live[slot.dataset.live] ?? "–";
  };
  scene.answered.listen(draw);
  scene.busy.listen((busy) => fill(element, { "aria-busy": String(busy) }));
  // Charts are drawn to the width. A new height is only the result of drawing them.
  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width) requestAnimationFrame(draw);
    width = contentRect.width;
  }).observe(element);
  Object.assign(scene, { element, view });
  scene.start();
  return element;
}

/** The notice over a picture that is lent to a prediction. Meanwhile, nothing can change it. */
function exampleNotice(scene, controls, picture) {
  const restore = () => {
    scene.restore();
    controls.querySelector("button, input").focus({ preventScroll: true });
  };
  const notice = html(
    "p",
    { class: "loan", hidden: "" },
    t("lesson.lent"),
    html("button", { class: "primary", onclick: restore }, t("lesson.giveBack")),
  );
  scene.changed.listen(() => {
    notice.hidden = !scene.kept;
    controls.inert = picture.inert = Boolean(scene.kept);
  });
  return notice;
}

function code(listings) {
  const blocks = listings.flatMap(({ file, html: markup }, index) => [
    file !== listings[index - 1]?.file && html("p", { class: "small" }, file),
    Object.assign(html("pre", { tabindex: 0 }), { innerHTML: markup }),
  ]);
  return html("div", { class: "panel code" }, html("h3", {}, t("lesson.code")), blocks);
}
