/** The tabs. The address says which is open: "#lessons/…", or else the playground. */

import { fill, find } from "./dom.js";

const lastAddress = { playground: "#playground", lessons: "#lessons" };
let lessons;

const current = () => (location.hash.startsWith("#lessons") ? "lessons" : "playground");
const panelOf = (tab) => tab.getAttribute("aria-controls");

export function openTab(name) {
  if (name === current()) return;
  lastAddress[current()] = location.hash || "#playground";
  location.hash = lastAddress[name];
}

export function startTabs() {
  const tabs = [...find(".tabs").children];
  tabs.forEach((tab, index) => {
    tab.onclick = () => openTab(panelOf(tab));
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) tabs.at((index + step) % tabs.length).focus();
    };
  });
  const follow = () => {
    for (const tab of tabs) {
      const open = panelOf(tab) === current();
      fill(tab, { "aria-selected": String(open) });
      find(`#${panelOf(tab)}`).hidden = !open;
    }
    if (current() === "lessons") lessons ??= import("../lessons/lessons.js");
    lessons?.then(({ followAddress }) => followAddress());
  };
  addEventListener("hashchange", follow);
  follow();
}
