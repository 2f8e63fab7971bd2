/** Says so when the browser cannot store the work, and erases the work on request. */

import { call } from "../core/client.js";
import { html } from "../core/dom.js";
import { saveProject } from "../core/files.js";
import { confirmDialog, dismiss, notify, reportingErrors } from "../core/page/notices.js";
import { pause } from "../core/signals.js";
import { erase, writeFinished } from "../core/store/storage.js";
import { store } from "../core/store/store.js";
import { t } from "../core/text.js";

/** @type {Record<string, string>} */
const CAUSES = { QuotaExceededError: "storage.full", VersionError: "storage.newer" };

/** The classes when a write last failed, or null if all is stored. @type {Class[] | null} */
let unsaved = null;

export function startStorageNotices() {
  writeFinished.listen((error) => {
    // The notice comes once for each change to the classes, not for every stroke.
    if (error && unsaved === store.classes) return;
    unsaved = error ? store.classes : null;
    if (!error) return dismiss("storage");
    const cause = (error instanceof Error && CAUSES[error.name]) || "storage.refused";
    notify("storage", t(cause), { tone: "problem", actions: { [t("storage.save")]: saveProject } });
  });
  addEventListener("beforeunload", (event) => unsaved && store.lastStep && event.preventDefault());
  addEventListener("pageshow", (event) => event.persisted && !unsaved && location.reload());
}

export const eraseStoredData = reportingErrors(async () => {
  const warning = html("p", t("forget.warning"));
  if (!(await confirmDialog(t("forget"), warning, t("forget.confirm")))) return;
  const { token } = store;
  await erase();
  unsaved = null;
  // With the token gone, what the server still caches is out of anyone's reach.
  await Promise.race([call("forget", { token }), pause(500)]);
  location.reload();
});
