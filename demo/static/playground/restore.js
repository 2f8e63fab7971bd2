/**
 * Reads the stored work, and sends its examples to the server. Neither needs the page, so this
 * module starts while Gradio is still loading, which saves round trips on a slow network.
 */

import { call } from "../core/client.js";
import { setup } from "../core/setup.js";
import { loadStore, store } from "../core/store/store.js";
import { labelExamples, supply, supportRequest } from "../core/task.js";
import { beginWithStarter } from "./importing.js";

if (!(await loadStore())) beginWithStarter(setup.starter);

let pageHasStarted = false;
export const leaveExamplesToPage = () => (pageHasStarted = true);

async function sendExamples() {
  const { classes, scored } = labelExamples(store.classes);
  if (classes.length < 2) return;
  const reply = await call("support", supportRequest(scored));
  const pictures = scored.map(({ picture }) => picture);
  const isWanted = () => !pageHasStarted;
  if (!("key" in reply) && !reply.loading) await supply(reply, pictures, isWanted, () => {});
}

// A student has no use for this browser's own classes. The page meets any error again, and shows it.
if (!location.hash.startsWith("#classroom/")) sendExamples().catch(() => {});
