/** The tabs. The address says which is open: "#lessons/…", "#classroom/…", or the playground. */

import { fill, find, findAll } from "../dom.js";

/** @type {Record<string, string>} */
const lastAddress = { playground: "#playground", lessons: "#lessons", classroom: "#classroom" };

const current = () => location.hash.match(/^#(lessons|classroom)/)?.[1] ?? "playground";
/** @param {Element} tab */
const panelOf = (tab) => tab.getAttribute("aria-controls") ?? "";

/** @param {string} name */
export function openTab(name) {
  if (name === current()) return;
  lastAddress[current()] = location.hash || "#playground";
  location.hash = lastAddress[name];
}

/**
 * Shows a tab, or one of the classroom's views. The teacher's and the student's include the pad.
 * @param {string} name
 */
export function showView(name) {
  fill(find(".page"), { "data-view": name });
  find("#playground").hidden = !["playground", "teacher", "student"].includes(name);
}

/** @param {(name: string) => Promise<void>} onOpen Called at each change of address. */
export function startTabs(onOpen) {
  const tabs = findAll(".tabs > *");
  tabs.forEach((tab, index) => {
    tab.onclick = () => openTab(panelOf(tab));
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) tabs.at((index + step) % tabs.length)?.focus();
    };
  });
  const follow = async () => {
    for (const tab of tabs) {
      const open = panelOf(tab) === current();
      fill(tab, { "aria-selected": String(open) });
      find(`#${panelOf(tab)}`).hidden = !open;
    }
    showView(current());
    await onOpen(current());
  };
  addEventListener("hashchange", follow);
  return follow();
}
