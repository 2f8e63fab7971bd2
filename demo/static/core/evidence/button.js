/** The "Why?" button. What it shows is fetched only when someone reaches for it. */

import { byTestId, fill } from "../dom.js";
import { reportingErrors } from "../page/notices.js";
import { store } from "../store/store.js";

export function startWhyButton() {
  const button = byTestId("why");
  const load = () => import("./evidence.js");
  const isPressed = () => button.getAttribute("aria-pressed") === "true";
  const toggle = reportingErrors(async () => {
    // Evidence takes too long to follow a camera, so it is of a still.
    if (!isPressed()) store.camera?.takeStill();
    button.setAttribute("aria-pressed", String(!isPressed()));
    await (await load()).showEvidence(isPressed);
  });
  const prefetch = () => load().catch(() => {}); // a click reports the failure
  fill(button, { onclick: toggle, onpointerenter: prefetch, onfocus: prefetch });
}
