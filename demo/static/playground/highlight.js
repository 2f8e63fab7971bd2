/** Pointing at a class or an example anywhere lights it up everywhere. */

import { byTestId, find } from "../shell/dom.js";

export function startHighlight() {
  const root = find("#playground");
  const mark = (name, selector) => {
    root.querySelectorAll(`.${name}`).forEach((element) => element.classList.remove(name));
    root.querySelectorAll(selector).forEach((element) => element.classList.add(name));
  };
  const light = (target) => {
    mark("lit", `[data-class="${target?.closest("[data-class]")?.dataset.class}"]`);
    byTestId("map").classList.toggle("pointed", Boolean(byTestId("map").querySelector(".lit")));
    mark("singled", `[data-example="${target?.closest("[data-example]")?.dataset.example}"]`);
  };
  root.addEventListener(
    "pointerover",
    (event) => event.pointerType === "mouse" && light(event.target),
  );
  root.addEventListener(
    "focusin",
    (event) =>
      event.target instanceof HTMLButtonElement &&
      event.target.matches(":focus-visible") &&
      light(event.target),
  );
  root.addEventListener("pointerleave", () => light(null));
  root.addEventListener("focusout", () => light(null));
}
