/** Says so when the browser cannot keep the work, and forgets it on request. */

import { html, pause } from "../shell/dom.js";
import { ask, dismiss, notify } from "../shell/notices.js";
import { call } from "../shell/server.js";
import { t } from "../shell/text.js";
import { guarded } from "./actions.js";
import { saveProject } from "./exporting.js";
import { erase, troubled } from "./storage.js";
import { work } from "./work.js";

const CAUSES = { QuotaExceededError: "storage.full", VersionError: "storage.newer" };

let [trouble, toldAt] = [null, null];

export function startSafekeeping() {
  troubled.listen((error) => {
    trouble = error;
    if (!error) {
      toldAt = null;
      return dismiss("storage");
    }
    // Once for each change to the classes, not for every stroke.
    if (toldAt === work.classes) return;
    toldAt = work.classes;
    /** @type {[string, () => void][]} */
    const actions = [[t("storage.save"), saveProject]];
    notify("storage", t(CAUSES[error.name] ?? "storage.refused"), { tone: "problem", actions });
  });
  addEventListener("beforeunload", (event) => trouble && work.lastStep && event.preventDefault());
  addEventListener("pageshow", (event) => event.persisted && !trouble && location.reload());
}

export const forgetWork = guarded(async () => {
  if (!(await ask(t("forget"), html("p", {}, t("forget.warning")), t("forget.confirm")))) return;
  const { token } = work;
  await erase();
  trouble = null;
  // With the token gone, what the server still caches is out of anyone's reach.
  await Promise.race([call("forget", { token }), pause(500)]);
  location.reload();
});
