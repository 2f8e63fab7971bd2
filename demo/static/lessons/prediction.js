/** A lesson's question to predict, and its check in the picture. */

import { fill, html } from "../core/dom.js";
import { pause } from "../core/signals.js";
import { t } from "../core/text.js";
import { button, setEnabled } from "./controls.js";
import { prose } from "./prose.js";

const PAUSE = 1400; // milliseconds between the states that check a prediction

/**
 * @param {Lesson} lesson
 * @param {{scene: AnyScene, view: ViewParts<object, object>, element: Element}[]} parts
 */
export function prediction({ predict, check }, parts) {
  const feedback = html("div.feedback", { role: "status" });
  const checking = button(t("lesson.check"), run, { hidden: "" });
  const options = predict.options.map(({ answer }, n) =>
    html("button.option", { onclick: () => choose(n) }, answer),
  );
  /** @param {number} chosen */
  function choose(chosen) {
    const { right = false, feedback: words } = predict.options[chosen];
    options.forEach((option, n) => fill(option, { "aria-pressed": String(n === chosen) }));
    feedback.dataset.right = String(right);
    feedback.replaceChildren(
      html("strong", t(right ? "lesson.right" : "lesson.wrong")),
      prose(words),
    );
    checking.hidden = false;
  }
  async function run() {
    setEnabled(checking, false);
    for (const { scene: name, state } of check) {
      const [{ scene, view, element }] = parts.filter((part) => part.scene.name === name);
      const shown = view.demonstrate?.(Object(state)) ?? scene.demonstrate(Object(state));
      const asked = JSON.stringify(scene.state);
      // The figure is sticky, so only its section has a fixed place to scroll to.
      element.scrollIntoView();
      element.querySelector("figure")?.scrollIntoView({ block: "nearest" });
      await shown;
      await pause(PAUSE);
      if (JSON.stringify(scene.state) !== asked) break; // the visitor has taken over
    }
    setEnabled(checking, true);
  }
  return html(
    "div.panel.prediction",
    html("h3", t("lesson.predict")),
    prose(predict.ask),
    options,
    feedback,
    checking,
  );
}
