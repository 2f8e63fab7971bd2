/** Starts the page. The playground starts at once, and the other tabs when they are opened. */

import { find, hideComposingKeys } from "./core/dom.js";
import { startClicks } from "./core/page/clicks.js";
import { startDisplay } from "./core/page/display.js";
import { startEmbed } from "./core/page/embed.js";
import { startMenus } from "./core/page/menus.js";
import { notify, startNotices } from "./core/page/notices.js";
import { startTabs } from "./core/page/tabs.js";
import { mapAspect } from "./core/plots/map.js";
import { startResults } from "./core/results.js";
import { getRecord } from "./core/store/store.js";
import { t, translatePage } from "./core/text.js";
import { followLink } from "./playground/importing.js";
import { startPlayground } from "./playground/playground.js";
import { startPrompts } from "./playground/prompts.js";

/** @type {Record<string, Promise<{followAddress: () => void}>>} */
const loaded = {};
/** Fetches a tab's code, when it is first needed. @param {string} name */
const loadTab = (name) => (loaded[name] ??= import(`./${name}/${name}.js`).catch(offerReload));

/** A browser never fetches a failed module again, whether the network or an update was the cause. */
function offerReload() {
  const actions = { [t("server.reload")]: () => location.reload() };
  notify("missing", t("server.missing"), { tone: "problem", actions });
  return { followAddress() {} };
}

translatePage();
startDisplay();
startEmbed();
startClicks();
hideComposingKeys();
startMenus();
startNotices();
startPlayground();
startPrompts();
if (getRecord("room")) loadTab("classroom"); // a room stays open in every tab
await startTabs(async (name) => {
  if (name !== "playground") loadTab(name);
  for (const tab of Object.values(loaded)) (await tab).followAddress();
});
startResults(mapAspect); // only now, as a student has no use for this browser's own classes
addEventListener("hashchange", followLink);
followLink();
find(".page").classList.add("ready");
