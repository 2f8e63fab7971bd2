/** The gallery's downloads: a CSV of the verdicts, and a zip of the original files by class. */

import { call, checkLimit } from "../../core/client.js";
import { download } from "../../core/dom.js";
import { dismiss, notify, reportingErrors } from "../../core/page/notices.js";
import { whenSettled } from "../../core/results.js";
import { t } from "../../core/text.js";
import { allQueries, describe, gallery, markMissing, problemOf, refresh } from "./gallery.js";
import { Zip } from "./zip.js";

/** How many files are packed between two reports, each of which costs a layout. */
const PROGRESS_STEP = 10;

/** @type {Promise<void> | undefined} */
let running;

/** Makes an action that a second click does not start again. @param {() => Promise<void>} job */
const once = (job) => () => {
  running ??= reportingErrors(job)().finally(() => (running = undefined));
};

export const downloadCsv = once(async () => {
  const { csv } = await describeFiles();
  download(new Blob([csv], { type: "text/csv" }), "protonet-sorted.csv");
});

export const downloadZip = once(async () => {
  const { paths, queries, unsorted } = await describeFiles();
  const [zip, total] = [new Zip(), queries.length];
  try {
    for (const [done, query] of queries.entries()) {
      if (done % PROGRESS_STEP === 0)
        notify("packing", t("sort.packing", { done, total }), { progress: [done, total] });
      const file = await query.original();
      checkLimit("UNPACKED_BYTES", zip.size + file.size, t("sort.theZip"));
      await zip
        .add(paths[done], file)
        .catch(() => Promise.reject(new Error(t("file.unreadable", file))));
    }
  } finally {
    dismiss("packing");
  }
  download(zip.blob(), "protonet-sorted.zip");
  const details = [...unsorted.map(([path]) => path), ...(gallery.pile?.skipped ?? [])];
  if (details.length)
    notify("skipped", t("sort.notInZip", { count: details.length }), { tone: "problem", details });
});

/** Resolves to the CSV and the zip's paths, for the gallery as it is once it is up to date. */
async function describeFiles() {
  const titles = ["unfamiliar", "disputed", "tied"].map((group) => [group, t(`sort.${group}`)]);
  for (;;) {
    await refresh();
    const { sorted, problem = t("hint.classes") } = gallery;
    if (!sorted || gallery.problem) throw new Error(problem);
    const { queries } = sorted;
    const placed = new Set(queries);
    const unsorted = allQueries()
      .filter((query) => !placed.has(query))
      .map((query) => [query.path, problemOf(query) ?? t("sort.notReached")]);
    const reply = await whenSettled(
      async (task, support) => {
        const { classes, pictures } = describe(task, queries);
        const paths = queries.map(({ path }) => path);
        const request = { classes, pictures, paths, unsorted, apart: Object.fromEntries(titles) };
        const reply = await call("sort/files", { ...support, ...request });
        if (!("missing" in reply)) return reply;
        markMissing(task, queries, reply.missing);
        if (!gallery.shown) throw new Error(t("sort.serverFull"));
      },
      { map: false },
    );
    if (reply) return { ...reply, queries, unsorted };
  }
}
