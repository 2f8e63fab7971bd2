import { followLink } from "../playground/importing.js";
import { startInsight } from "../playground/insight.js";
import { mapAspect } from "../playground/map.js";
import { startPlayground } from "../playground/playground.js";
import { recorded } from "../playground/work.js";
import { startClicks } from "./clicks.js";
import { startDisplay } from "./display.js";
import { startMenus } from "./menus.js";
import { startNotices } from "./notices.js";
import { loadTab, startTabs } from "./tabs.js";
import { fillText } from "./text.js";

const page = document.querySelector("#protonet .page");
fillText(page);
startDisplay();
startClicks();
startMenus();
startNotices();
await startPlayground();
if (recorded("room")) loadTab("classroom"); // a room stays open in every tab
await startTabs();
startInsight(mapAspect); // only now, as a student has no use for this browser's own classes
addEventListener("hashchange", followLink);
followLink();
page.classList.add("ready");
