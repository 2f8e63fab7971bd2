/** Downloads the classifier, and figures and tables of the present results. */

import { fetchFile } from "../core/client.js";
import { download } from "../core/dom.js";
import { dismiss, notify, reportingErrors } from "../core/page/notices.js";
import { toPayload } from "../core/pictures.js";
import { results, whenSettled } from "../core/results.js";
import { classesOf } from "../core/task.js";
import { t } from "../core/text.js";

let exporting = false;

export const exportClassifier = reportingErrors(async () => {
  if (exporting) return;
  exporting = true;
  notify("export", t("export.classifier.working"), { progress: [0, 0] });
  try {
    await whenSettled(downloadClassifier, { map: false });
  } catch (error) {
    dismiss("export");
    throw error;
  } finally {
    exporting = false;
  }
});

/** @param {Task} task @param {{token: string, support: string}} request */
async function downloadClassifier(task, request) {
  const name = "protonet-classifier.zip";
  const body = { ...request, classes: namedClasses(task) };
  download(await fetchFile("export", { ...body, what: "classifier" }), name);
  const drawings = task.examples.some(({ picture }) => picture.kind === "drawing");
  const details = drawings ? [t("export.classifier.paper")] : [];
  notify("export", t("export.classifier.done", { name }), { details });
}

/** @param {Task} task */
const namedClasses = (task) => classesOf(task).map(({ name, style }) => ({ name, style }));

/** @type {Action<[what: RequestTo<"export">["what"], format?: RequestTo<"export">["format"]]>} */
export const exportFile = reportingErrors(async (what, format) => {
  const file = await whenSettled((task, request) =>
    fetchFile("export", {
      ...request,
      what,
      format,
      classes: namedClasses(task),
      query: results.answer && toPayload(results.answer.picture),
      ...(what === "map" && { map: results.map?.key, thumbnails: task.examples.map(smallPicture) }),
    }),
  );
  download(file, `protonet-${what}.${format ?? (what === "results" ? "csv" : "zip")}`);
});

/** @param {Example} example */
const smallPicture = ({ picture: { strokes, thumbnail } }) =>
  toPayload({ strokes, data: thumbnail?.split(",")[1] });
