/** A lesson's question to predict, and its check in the picture. */

import { fill, html, pause } from "../shell/dom.js";
import { t } from "../shell/text.js";
import { setEnabled, button } from "./controls.js";
import { prose } from "./prose.js";

const PAUSE = 1400; // milliseconds between the states that check a prediction

export function prediction({ predict, check }, scenes) {
  const feedback = html("div", { class: "feedback", role: "status" });
  const checking = button(t("lesson.check"), run, { hidden: "" });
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
    setEnabled(checking, false);
    for (const { scene: name, state } of check) {
      const scene = scenes.find((candidate) => candidate.name === name);
      // A view that can add the example to what the visitor has does so.
      const shown = scene.view.demonstrate?.(state) ?? scene.demonstrate(state);
      const asked = JSON.stringify(scene.state);
      // The figure is sticky, so only its section has a fixed place to scroll to.
      scene.element.scrollIntoView();
      scene.element.querySelector("figure").scrollIntoView({ block: "nearest" });
      await shown;
      await pause(PAUSE);
      if (JSON.stringify(scene.state) !== asked) break; // the visitor has taken over
    }
    setEnabled(checking, true);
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
