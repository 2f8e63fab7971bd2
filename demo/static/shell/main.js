import { startPlayground } from "../playground/playground.js";
import { startMenus } from "./menus.js";
import { startTabs } from "./tabs.js";
import { fillText } from "./text.js";

const page = document.querySelector("#protonet .page");
fillText(page);
startMenus();
await startPlayground();
startTabs();
page.classList.add("ready");
