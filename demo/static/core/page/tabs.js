/** The tabs. The address says which is open: "#lessons/…", "#classroom/…", or the playground. */

import { fill, find, findAll } from "../dom.js";

/** @type {Record<string, string>} */
const lastAddress = { playground: "#playground", lessons: "#lessons", classroom: "#classroom" };
/** @type {Record<string, Promise<{followAddress: () => void}>>} */
const loaded = {};

const current = () => location.hash.match(/^#(lessons|classroom)/)?.[1] ?? "playground";
/** @param {Element} tab */
const panelOf = (tab) => tab.getAttribute("aria-controls") ?? "";

/** @param {string} name */
export function openTab(name) {
  if (name === current()) return;
  lastAddress[current()] = location.hash || "#playground";
  location.hash = lastAddress[name];
}

/** Fetches a tab's code, when it is first needed. @param {string} name */
export const loadTab = (name) => (loaded[name] ??= import(`../../${name}/${name}.js`));

/**
 * Shows a tab, or one of the classroom's views. The teacher's and the student's include the pad.
 * @param {string} name
 */
export function showView(name) {
  fill(find(".page"), { "data-view": name });
  find("#playground").hidden = !["playground", "teacher", "student"].includes(name);
}

export function startTabs() {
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
    if (current() !== "playground") loadTab(current());
    for (const tab of Object.values(loaded)) (await tab).followAddress();
  };
  addEventListener("hashchange", follow);
  return follow();
}
