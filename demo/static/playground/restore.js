/**
 * Reads the stored work, and sends its first drawings to the server. Neither needs the page, so
 * this module runs while Gradio is still loading, which saves round trips on a slow network.
 */

import { setup } from "../core/setup.js";
import { loadStore } from "../core/store/store.js";
import { embedDrawingsEarly } from "../core/task.js";
import { beginWithStarter } from "./importing.js";

if (!(await loadStore())) beginWithStarter(setup.starter);
// A student has no use for this browser's own classes.
if (!location.hash.startsWith("#classroom/")) embedDrawingsEarly();
