/** The second half of a double click never acts on something that has slid under the pointer. */

import { closest } from "../dom.js";

const DOUBLE = { milliseconds: 500, pixels: 12 };
const CONTROLS = "button, a, label, summary";

export function startClicks() {
  /** The latest click on a control. @type {{control: Element, event: MouseEvent} | undefined} */
  let last;
  let stray = false; // whether the pointer is now down again, in the same place, on something else
  let touch = false;
  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  /** @param {PointerEvent} event */
  const onPress = (event) => {
    touch = event.pointerType === "touch";
    stray =
      last !== undefined &&
      event.timeStamp - last.event.timeStamp < DOUBLE.milliseconds &&
      Math.hypot(event.x - last.event.x, event.y - last.event.y) < DOUBLE.pixels &&
      !last.control.contains(closest(event.target));
    // The pad acts on the press itself.
    if (stray && closest(event.target, "canvas")) swallow(event);
  };
  // A mouse counts its clicks by the system's own setting. A finger's taps may go uncounted.
  /** @param {MouseEvent} event */
  const isSecond = (event) => stray && event.detail > (touch ? 0 : 1);
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (isSecond(event)) return swallow(event);
    const control = event.detail && closest(event.target, CONTROLS);
    if (control) last = { control, event };
  };
  addEventListener("pointerdown", onPress, true);
  // A stray press must not move the focus either.
  addEventListener("mousedown", (event) => isSecond(event) && swallow(event), true);
  addEventListener("click", onClick, true);
}
