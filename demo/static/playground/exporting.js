/** Downloads figures and tables of the present results. */

import { fetchFile } from "../core/client.js";
import { download } from "../core/dom.js";
import { reportingErrors } from "../core/page/notices.js";
import { toPayload } from "../core/pictures.js";
import { results, whenSettled } from "../core/results.js";
import { classesOf } from "../core/task.js";

/** @type {Action<[what: RequestTo<"export">["what"], format?: RequestTo<"export">["format"]]>} */
export const exportFile = reportingErrors(async (what, format) => {
  const file = await whenSettled((task, request) =>
    fetchFile("export", {
      ...request,
      what,
      format,
      classes: classesOf(task).map(({ name, style }) => ({ name, style })),
      query: results.answer && toPayload(results.answer.picture),
      ...(what === "map" && { map: results.map?.key, thumbnails: task.examples.map(smallPicture) }),
    }),
  );
  download(file, `protonet-${what}.${format ?? (what === "results" ? "csv" : "zip")}`);
});

/** @param {Example} example */
const smallPicture = ({ picture: { strokes, thumbnail } }) =>
  toPayload({ strokes, data: thumbnail?.split(",")[1] });
