/** The tabs. The address says which is open: "#lessons/…", "#classroom/…", or the playground. */

import { fill, find, findAll } from "./dom.js";

const lastAddress = { playground: "#playground", lessons: "#lessons", classroom: "#classroom" };
const loaded = {};

const current = () => location.hash.match(/^#(lessons|classroom)/)?.[1] ?? "playground";
const panelOf = (tab) => tab.getAttribute("aria-controls");

export function openTab(name) {
  if (name === current()) return;
  lastAddress[current()] = location.hash || "#playground";
  location.hash = lastAddress[name];
}

/** A tab's code is fetched when it is first needed. */
export const loadTab = (name) => (loaded[name] ??= import(`../${name}/${name}.js`));

/** A tab's name, or one of the Classroom's views, two of which include the playground's pad. */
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
      if (step) tabs.at((index + step) % tabs.length).focus();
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
