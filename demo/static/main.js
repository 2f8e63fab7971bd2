/** Starts the page. The playground starts at once, and the other tabs when they are opened. */

import { followLink } from "../playground/importing.js";
import { startResults } from "../playground/insight.js";
import { mapAspect } from "../playground/map.js";
import { startPlayground } from "../playground/playground.js";
import { getRecord } from "../playground/work.js";
import { startClicks } from "./clicks.js";
import { startDisplay } from "./display.js";
import { startMenus } from "./menus.js";
import { startNotices } from "./notices.js";
import { loadTab, startTabs } from "./tabs.js";
import { fillText } from "./text.js";

translatePage();
startDisplay();
startClicks();
startMenus();
startNotices();
await startPlayground();
if (getRecord("room")) loadTab("classroom"); // a room stays open in every tab
await startTabs();
startResults(mapAspect); // only now, as a student has no use for this browser's own classes
addEventListener("hashchange", followLink);
followLink();
find(".page").classList.add("ready");
