/** One lesson on the page: its parts, its question to predict, and its code. */

import { fill, html } from "../core/dom.js";
import { t } from "../core/text.js";
import { addressOf, writeAddress } from "./address.js";
import { prediction } from "./prediction.js";
import { prose } from "./prose.js";
import { Scene } from "./scene.js";

/**
 * @param {Lesson & {number: number, count: number, next?: {name: string}}} lesson
 * @param {Record<string, (scene: AnyScene) => ViewParts<object, object>>} views
 * @param {AbortSignal} lifetime
 */
export function article(lesson, views, lifetime) {
  const scenes = lesson.parts.map((words) => new Scene(lesson, words.scene, lifetime));
  const parts = scenes.map((scene, n) => {
    scene.changed.listen(() => {
      if (scenes.every((other) => other.hasReadAddress)) writeAddress(lesson.name, scenes);
    });
    const view = views[scene.name](scene);
    return { scene, view, element: section(lesson.parts[n], scene, view) };
  });
  const { next } = lesson;
  return html(
    "article",
    html("p.small", `${t("lesson.number", lesson)} · ${lesson.title}`),
    html("h2", { tabindex: -1 }, lesson.question),
    parts.map((part) => part.element),
    html("div.closing", prediction(lesson, parts), code(lesson.code)),
    html(
      "a.button.primary",
      { href: next ? addressOf(next.name) : "#playground" },
      `${next ? t("lesson.next", next) : t("lesson.last")} →`,
    ),
  );
}

/**
 * Builds one part of a lesson: its words, and its scene's picture and controls.
 * @param {Lesson["parts"][number]} words @param {AnyScene} scene
 * @param {ViewParts<object, object>} view
 */
function section(words, scene, view) {
  const variants = (words.variants ?? []).map(({ when, text }) =>
    prose(text, { "data-when": when, hidden: "" }),
  );
  const problem = html("p.trouble", { role: "alert" });
  const startAgain = () => {
    view.onReset?.();
    scene.set(scene.defaults);
  };
  const reset = html("button.quiet", { onclick: startAgain }, t("lesson.reset"));
  const controls = html("div.controls", view.controls, reset);
  const picture = html("div.picture", view.picture);
  const formula = words.formula && prose(words.formula, { class: "passage formula" });
  const details = words.unfold?.map(({ title, deeper }) =>
    html("details", html("summary", title), prose(deeper)),
  );
  const element = html(
    "section",
    { "data-scene": scene.name, "aria-label": words.heading, "aria-busy": "true" },
    html("div.lead", html("h3", words.heading), prose(words.text)),
    html("figure.panel", exampleNotice(scene, controls, picture), controls, problem, picture),
    html("div.working", variants, formula, details),
  );
  const draw = () => {
    problem.textContent = scene.problem ?? "";
    element.classList.toggle("refused", Boolean(scene.problem));
    const nothingToShow = Boolean(scene.problem) && !scene.shown;
    for (const block of [picture, formula]) if (block) block.hidden = nothingToShow;
    if (!scene.shown) return variants.forEach((block) => (block.hidden = true));
    if (!element.isConnected) return;
    const { state, reply } = scene.shown;
    /** @type {Record<string, unknown>} */
    const { variant, ...live } = { ...reply.printed, ...view.draw(state, reply) };
    const applying = [variant].flat().map(String);
    for (const block of variants) block.hidden = !applying.includes(`${block.dataset.when}`);
    for (const slot of element.querySelectorAll("[data-live]"))
      slot.textContent = String(live[`${slot.getAttribute("data-live")}`] ?? "–");
  };
  scene.answered.listen(draw);
  scene.busy.listen((busy) => fill(element, { "aria-busy": String(busy) }));
  // Only a new width needs a redraw. A new height is the result of drawing.
  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width) requestAnimationFrame(draw);
    width = contentRect.width;
  }).observe(element);

  scene.start();
  return element;
}

/**
 * Builds the notice over a picture that shows a prediction's example, and locks the picture.
 * @param {AnyScene} scene @param {HTMLElement} controls @param {HTMLElement} picture
 */
function exampleNotice(scene, controls, picture) {
  const restore = () => {
    scene.restore();
    /** @type {HTMLElement} */ (controls.querySelector("button, input")).focus({
      preventScroll: true,
    });
  };
  const notice = html(
    "p.example-notice",
    { hidden: "" },
    t("lesson.lent"),
    html("button.primary", { onclick: restore }, t("lesson.giveBack")),
  );
  scene.changed.listen(() => {
    notice.hidden = !scene.savedState;
    controls.inert = picture.inert = Boolean(scene.savedState);
  });
  return notice;
}

/** @param {Lesson["code"]} listings */
function code(listings) {
  const blocks = listings.flatMap(({ file, html: markup }, index) => [
    file !== listings[index - 1]?.file && html("p.small", file),
    Object.assign(html("pre", { tabindex: 0 }), { innerHTML: markup }),
  ]);
  return html("div.panel.code", html("h3", t("lesson.code")), blocks);
}
