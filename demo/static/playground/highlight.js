/** Pointing at a class or an example anywhere lights it up everywhere. */

import { byTestId, closest, find } from "../core/dom.js";

export function startHighlight() {
  const root = find("#playground");
  /** @param {string} name @param {string} selector */
  const mark = (name, selector) => {
    root.querySelectorAll(`.${name}`).forEach((element) => element.classList.remove(name));
    root.querySelectorAll(selector).forEach((element) => element.classList.add(name));
  };
  /** @param {EventTarget | null} target */
  const light = (target) => {
    mark("lit", `[data-class="${closest(target, "[data-class]")?.dataset.class}"]`);
    byTestId("map").classList.toggle("pointed", Boolean(byTestId("map").querySelector(".lit")));
    mark("singled", `[data-example="${closest(target, "[data-example]")?.dataset.example}"]`);
  };
  root.onpointerover = ({ pointerType, target }) => pointerType === "mouse" && light(target);
  root.addEventListener(
    "focusin",
    ({ target }) => closest(target, "button:focus-visible") && light(target),
  );
  root.addEventListener("pointerleave", () => light(null));
  root.addEventListener("focusout", () => light(null));
}
