/** Says so when the browser cannot store the work or will not keep it, and erases the work on request. */

import { call } from "../core/client.js";
import { html } from "../core/dom.js";
import { saveProject } from "../core/files.js";
import { confirmDialog, dismiss, notify, reportingErrors } from "../core/page/notices.js";
import { pause } from "../core/signals.js";
import { erase, writeFinished } from "../core/store/storage.js";
import { allExamples, put, store, storeChanged } from "../core/store/store.js";
import { t } from "../core/text.js";

/** @type {Record<string, string>} */
const CAUSES = { QuotaExceededError: "storage.full", VersionError: "storage.newer" };
/** Fewer new examples than this are quickly made again, and not worth an interruption. */
const WORTH_KEEPING = 5;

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
  put([]); // tries again what could not be stored before there was a page to say so
  addEventListener("beforeunload", (event) => unsaved && store.lastStep && event.preventDefault());
  addEventListener("pageshow", (event) => event.persisted && !unsaved && location.reload());
  // Every browser on an iPad or iPhone has Safari's engine, and its rule.
  if (navigator.vendor.startsWith("Apple")) afterNewWork(protectFromExpiry);
}

/**
 * Calls `act` once, when this visit has added examples that no opened file or set holds.
 * @param {() => void} act
 */
function afterNewWork(act) {
  const known = new Set(allExamples().map(({ id }) => id));
  let done = false;
  storeChanged.listen(() => {
    const ids = allExamples().map(({ id }) => id);
    if (done) return;
    const label = store.lastStep?.label;
    if (label instanceof Object && label.key === "did.open") for (const id of ids) known.add(id);
    done = ids.filter((id) => !known.has(id)).length >= WORTH_KEEPING;
    if (done) act();
  });
}

/**
 * Safari deletes a site's storage after a week without a visit. It agrees to keep it only for a
 * page on the Home Screen or in the Dock, or one that a school manages. Others need a file.
 */
async function protectFromExpiry() {
  // On plain http:// there is no storage manager to ask.
  if (Reflect.get(navigator, "standalone") || (await navigator.storage?.persist())) return;
  const explain = async () => {
    const steps = ["file", "icon"].map((step) => html("p", t(`storage.keep.${step}`)));
    if (await confirmDialog(t("storage.keep.title"), steps, t("storage.save"))) saveProject();
  };
  notify("expiry", t("storage.expires"), { actions: { [t("storage.keep")]: explain } });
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
