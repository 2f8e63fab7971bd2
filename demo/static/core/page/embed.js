/** With "?embed", the page shows only the lesson or the tab that its address names, for a frame. */

import { find, html } from "../dom.js";
import { t } from "../text.js";

export function startEmbed() {
  if (!new URLSearchParams(location.search).has("embed")) return;
  const link = html("a.button.quiet", { target: "_blank" }, `${t("embed.open")} ↗`);
  // A lesson keeps its controls in the address without an event, so it is read just before use.
  const point = () => {
    const address = new URL(location.href);
    address.searchParams.delete("embed");
    link.href = address.href;
  };
  point();
  link.onpointerdown = link.onfocus = link.onclick = point;
  find(".display").append(link);
  find(".page").classList.add("embedded");
}
