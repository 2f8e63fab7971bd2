/** One lesson on the page: its parts, its question to predict, and its code. */

import { fill, html, pause } from "../shell/dom.js";
import { t } from "../shell/text.js";
import { writeAddress } from "./address.js";
import { Scene } from "./scene.js";

const PAUSE = 1400; // milliseconds between the states that check a prediction

/** Only for the catalogue's words, which demo/lessons/text.py has turned into HTML. */
const prose = (markup, attributes = {}) =>
  Object.assign(html("div", { class: "passage", ...attributes }), { innerHTML: markup ?? "" });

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
    html("h2", {}, lesson.question),
    parts,
    html("div", { class: "closing" }, prediction(lesson, scenes), code(lesson.code)),
    html(
      "a",
      { class: "button primary", href: next ? `#lessons/${next.name}` : "#playground" },
      `${next ? t("lesson.next", next) : t("lesson.last")} →`,
    ),
  );
}

function part(words, scene, view) {
  const variants = (words.variants ?? []).map(({ when, text }) =>
    prose(text, { "data-when": when }),
  );
  const problem = html("p", { class: "trouble", role: "alert" });
  const reset = html("button", { class: "quiet", onclick: () => scene.reset() }, t("lesson.reset"));
  const element = html(
    "section",
    { "data-scene": scene.name, "aria-label": words.heading, "aria-busy": "true" },
    html("div", { class: "lead" }, html("h3", {}, words.heading), prose(words.text)),
    html(
      "figure",
      { class: "panel" },
      html("div", { class: "controls" }, view.controls ?? [], reset),
      problem,
      html("div", { class: "picture" }, view.picture),
    ),
    html(
      "div",
      { class: "working" },
      variants,
      words.formula && prose(words.formula, { class: "passage formula" }),
      (words.unfold ?? []).map(({ title, deeper }) =>
        html("details", {}, html("summary", {}, title), prose(deeper)),
      ),
    ),
  );
  const draw = () => {
    problem.textContent = scene.problem ?? "";
    element.classList.toggle("refused", Boolean(scene.problem));
    if (!scene.shown || !element.isConnected) return;
    const { variant, ...live } = view.draw(scene.shown.state, scene.shown.reply) ?? {};
    for (const block of variants) block.hidden = block.dataset.when !== String(variant);
    for (const slot of element.querySelectorAll("[data-live]"))
      slot.textContent = live[slot.dataset.live] ?? "–";
  };
  scene.answered.listen(draw);
  scene.busy.listen((busy) => fill(element, { "aria-busy": String(busy) }));
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(element);
  scene.element = element;
  scene.start();
  return element;
}

function prediction({ predict, check }, scenes) {
  const feedback = html("div", { class: "feedback", role: "status" });
  const checking = html("button", { hidden: "", onclick: run }, t("lesson.check"));
  const options = predict.options.map((option) =>
    html(
      "button",
      { class: "option", onclick: ({ target }) => choose(option, target) },
      option.answer,
    ),
  );
  function choose({ right, feedback: words }, chosen) {
    for (const option of options) fill(option, { "aria-pressed": String(option === chosen) });
    feedback.dataset.right = Boolean(right);
    feedback.replaceChildren(
      html("strong", {}, t(right ? "lesson.right" : "lesson.wrong")),
      prose(words),
    );
    checking.hidden = false;
  }
  async function run() {
    checking.disabled = true;
    for (const { scene: name, state } of check) {
      const scene = scenes.find((candidate) => candidate.name === name);
      scene.element.querySelector("figure").scrollIntoView({ block: "center" });
      await scene.set(state);
      await pause(PAUSE);
    }
    checking.disabled = false;
  }
  return html(
    "div",
    { class: "panel prediction" },
    html("h3", {}, t("lesson.predict")),
    prose(predict.ask),
    options,
    feedback,
    checking,
  );
}

function code(listings) {
  const blocks = listings.flatMap(({ file, html: markup }, index) => [
    file !== listings[index - 1]?.file && html("p", { class: "small" }, file),
    Object.assign(html("pre", { tabindex: 0 }), { innerHTML: markup }),
  ]);
  return html("div", { class: "panel code" }, html("h3", {}, t("lesson.code")), blocks);
}
