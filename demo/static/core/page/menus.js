/** Drop-down menus, which are <details> elements, and the menu that opens at a thumbnail. */

import { boxOnScreen, closest, find, findAll, html, pageZoom } from "../dom.js";

/**
 * The element that gets the focus back when the floating menu closes.
 * @type {HTMLElement | undefined}
 */
let floatingOpener;

export function startMenus() {
  document.addEventListener("pointerdown", (event) => closeMenus(closest(event.target)));
  document.addEventListener("focusin", (event) => closeMenus(closest(event.target)));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    if (find("dialog .floating")) event.preventDefault(); // so that the dialog stays open
    (find(".menu[open] summary") ?? (find(".floating") && floatingOpener))?.focus();
    closeMenus();
  });
}

/** @param {Element | null} except */
export function closeMenus(except = null) {
  for (const menu of findAll(".menu[open]")) menu.toggleAttribute("open", menu.contains(except));
  for (const menu of findAll(".floating")) if (!menu.contains(except)) menu.remove();
}

/** @param {Child} label @param {string | null} note @param {() => void} action */
export function menuItem(label, note, action, attributes = {}) {
  const onclick = () => {
    (item.closest(".menu")?.querySelector("summary") ?? floatingOpener)?.focus();
    closeMenus();
    action();
  };
  const item = html("button.item", { onclick, ...attributes }, label, note && html("small", note));
  return item;
}

/** @param {string} text */
export const menuHeading = (text) => html("h4", text);

/** @param {HTMLElement} opener @param {Child} items */
export function openMenuAt(opener, items) {
  closeMenus();
  floatingOpener = opener;
  const menu = html("div.sheet.floating", items);
  // Nothing outside an open dialog can be clicked.
  (opener.closest("dialog") ?? find(".page")).append(menu);
  const { left, bottom } = boxOnScreen(opener);
  const [{ width, height }, zoom] = [boxOnScreen(menu), pageZoom()];
  menu.style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8)) / zoom}px`;
  menu.style.top = `${Math.max(8, Math.min(bottom + 4, innerHeight - height - 8)) / zoom}px`;
  find(".floating button:enabled").focus();
}
