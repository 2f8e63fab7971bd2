/** Turns a folder or a zip into a list of queries, of which none has been read yet. */

import { call } from "../../core/client.js";
import { newId } from "../../core/store/store.js";
import { t } from "../../core/text.js";
import { askAboutFolder, showSkipped, withProgress } from "../importing.js";
import { unpack } from "./zip.js";

/**
 * Resolves to the pile, or to null for a project file. Of a data set with splits, it takes one.
 * @param {QuerySource} source @param {string} [chosenSplit] @returns {Promise<Pile | null>}
 */
export async function listPile(source, chosenSplit) {
  const title = titleOf(source);
  const name = title || t("import.pictures");
  const listing = await withProgress(name, () =>
    source instanceof File
      ? call("sort/zip", source)
      : askAboutFolder(source, (request) => call("sort/folder", request)),
  );
  if (listing.project) return null;
  const { pictures = [], skipped = [], most = 0, unlabelled } = listing;
  const split = chosenSplit ?? listing.split ?? "";
  const chosen = pictures.filter((picture) => picture.split === split);
  if (chosen.length > most) throw new Error(t("sort.tooMany", { count: chosen.length, most }));
  if (!chosen.length) {
    showSkipped(skipped);
    throw new Error(t("import.nothing", { name }));
  }
  const queries = chosen.map((picture) => ({
    id: newId(),
    path: picture.path,
    label: picture.label,
    original: () => originalOf(source, picture),
    embedded: new Set(),
    refused: new Map(),
  }));
  return { source, title, split, queries, skipped, unlabelled };
}

/** Returns the name of the zip or the folder, or "" for loose files. @param {QuerySource} source */
function titleOf(source) {
  if (source instanceof File) return source.name;
  const tops = new Set([...source.keys()].map((path) => path.match(/^(.*?)\//)?.[1] ?? ""));
  return tops.size === 1 ? [...tops][0] : "";
}

/**
 * Resolves to a picture's own file, named by its path.
 * @param {QuerySource} source @param {import("../../core/api").ListedPicture} picture
 */
async function originalOf(source, { path, member }) {
  if (source instanceof File && member) {
    const content = await unpack(source, member).catch(() =>
      Promise.reject(new Error(t("sort.damaged", { name: path }))),
    );
    const [year, month, ...rest] = member.modified;
    return new File([content], path, { lastModified: +new Date(year, month - 1, ...rest) });
  }
  const file = source instanceof Map ? source.get(path) : undefined;
  return new File([file ?? ""], path, { lastModified: file?.lastModified });
}
