/** The second half of a double click never acts on something that has slid under the pointer. */

const DOUBLE = { milliseconds: 500, pixels: 12 };
const CONTROLS = "button, a, label, summary";

export function startClicks() {
  let last = null; // the latest click on a control
  let stray = false; // whether the pointer is now down again, in the same place, on something else
  let touch = false;
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onPress = (event) => {
    touch = event.pointerType === "touch";
    stray =
      last !== null &&
      event.timeStamp - last.time < DOUBLE.milliseconds &&
      Math.hypot(event.clientX - last.x, event.clientY - last.y) < DOUBLE.pixels &&
      !last.control.contains(event.target);
    // The pad acts on the press itself.
    if (stray && event.target.matches("canvas")) swallow(event);
  };
  // A mouse counts its clicks by the system's own setting. A finger's taps may go uncounted.
  const isSecond = (event) => stray && event.detail > (touch ? 0 : 1);
  const onClick = (event) => {
    if (isSecond(event)) return swallow(event);
    const control = event.detail && event.target.closest(CONTROLS);
    if (control) last = { control, time: event.timeStamp, x: event.clientX, y: event.clientY };
  };
  addEventListener("pointerdown", onPress, true);
  addEventListener("mousedown", (event) => isSecond(event) && swallow(event), true); // or focus moves
  addEventListener("click", onClick, true);
}
