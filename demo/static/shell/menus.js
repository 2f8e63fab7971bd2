/** Drop-down menus, which are <details> elements, and the menu that opens at a thumbnail. */

import { find, findAll, html } from "./dom.js";

/** What gets the focus back when the floating menu closes. */
let floatingOpener = null;

export function startMenus() {
  document.addEventListener("pointerdown", (event) => closeMenus(event.target));
  document.addEventListener("focusin", (event) => closeMenus(event.target));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    (find(".menu[open] summary") ?? (find(".floating") && floatingOpener))?.focus();
    closeMenus();
  });
}

function closeMenus(except = null) {
  for (const menu of findAll(".menu[open]")) menu.toggleAttribute("open", menu.contains(except));
  const floating = find(".floating");
  if (floating && !floating.contains(except)) floating.remove();
}

export function menuItem(label, note, action, attributes = {}) {
  const onclick = (event) => {
    const menu = event.target.closest(".menu, .floating");
    (menu.querySelector("summary") ?? floatingOpener).focus();
    closeMenus();
    action();
  };
  return html(
    "button",
    { class: "item", onclick, ...attributes },
    label,
    note && html("small", {}, note),
  );
}

export const menuHeading = (text) => html("h4", {}, text);

export function openMenuAt(opener, items) {
  closeMenus();
  floatingOpener = opener;
  const menu = html("div", { class: "sheet floating" }, items);
  find(".page").append(menu);
  const { left, bottom } = opener.getBoundingClientRect();
  const { width, height } = menu.getBoundingClientRect();
  const zoom = width / menu.offsetWidth;
  menu.style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8)) / zoom}px`;
  menu.style.top = `${Math.max(8, Math.min(bottom + 4, innerHeight - height - 8)) / zoom}px`;
  menu.querySelector("button:enabled").focus();
}
