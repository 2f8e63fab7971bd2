/** Brings in pictures, folders, zips, project files and example sets. */

import { call, checkLimit, fetchLines } from "../core/client.js";
import { flatten } from "../core/dom.js";
import { isArchive, readPicture } from "../core/files.js";
import { dismiss, messageOf, notify, reportingErrors } from "../core/page/notices.js";
import { toPayload } from "../core/pictures.js";
import { setup } from "../core/setup.js";
import {
  addExamples,
  changeAndNotify,
  checkExampleLimit,
  classNamed,
  classRecord,
  deleteAll,
  exampleRecord,
  freeStyle,
  settingRecord,
} from "../core/store/actions.js";
import { undo } from "../core/store/history.js";
import { allExamples, newId, put, store } from "../core/store/store.js";
import { localName, phrase, t } from "../core/text.js";

/**
 * What a file or a set holds. `heldOut` is the example that the query is, if it is one.
 * @typedef {{name: string, builtIn?: string, style?: number | null, pictures: Picture[]}} NewClass
 * @typedef {{classes: NewClass[], skipped: Phrase[], query?: Picture, heldOut?: Picture,
 *   settings?: Settings | null, credit?: string, splits?: string[]}} Incoming
 * @typedef {(done: number, total: number) => void} ShowProgress
 */

const CONCURRENT_UPLOADS = 2;
const MOST_SPLITS_OFFERED = 4;

/** A button's label and action for each split that the last import left aside. */
export let splitOffers = /** @type {Record<string, () => void>} */ ({});

/**
 * Opens the gallery, with these pictures if any are given. Its code is fetched on first use.
 * @type {Action<[source?: QuerySource, split?: string]>}
 */
export const sortPictures = reportingErrors(async (source, split) => {
  const { openGallery } = await import("./sorting/dialog.js").catch(() =>
    Promise.reject(new Error(t("server.missing"))),
  );
  await openGallery(source, split);
});

/**
 * Adds pictures to one class. Every picture in a zip counts, whichever folder it is in.
 * @type {Action<[classId: string, files: File[]]>}
 */
export const uploadExamples = reportingErrors(async (classId, files) => {
  const loose = files.filter((file) => !isArchive(file)).sort(byName);
  checkExampleLimit(loose.length);
  const { read, skipped } = await readPictures(loose, t("import.pictures"));
  const pictures = flatten(read);
  for (const file of files.filter(isArchive).sort(byName)) {
    try {
      const incoming = await stream("zip-pictures", file, file.name);
      pictures.push(...incoming.classes.flatMap((entry) => entry.pictures));
      skipped.push(...incoming.skipped);
    } catch (error) {
      skipped.push(messageOf(error));
    }
  }
  showSkipped(skipped);
  if (pictures.length) addExamples(classId, pictures);
});

/** Sorts in the natural order, where 2 comes before 10. @param {File} a @param {File} b */
const byName = (a, b) => a.name.localeCompare(b.name, "en", { numeric: true });

/** @type {Action<[file: File, merge?: boolean]>} */
export const openZip = reportingErrors(async (file, merge = false) => {
  const incoming = await stream("zip", file, file.name);
  receive(incoming, file.name, merge);
  offerSplits(file, incoming);
});

/**
 * Opens an example set. `typed` are its categories, in English or in the page's language.
 * @type {Action<[name: string, typed?: string[]]>}
 */
export const openSet = reportingErrors(async (name, typed) => {
  const categories = typed?.map(
    (text) => setup.categories.find((category) => localName(category) === text) ?? text,
  );
  const [title, seed] = [phrase(`sets.${name}`), Math.floor(Math.random() * 2 ** 31)];
  receive(localised(await stream("set", { name, categories, seed }, title)), title);
});

/** Opens the set in the address, then clears the address so that a reload does not repeat it. */
export const followLink = reportingErrors(async () => {
  const link = location.hash.match(/^#set\/(.*)/)?.[1];
  if (link === undefined) return;
  const title = phrase("link.name");
  receive(await stream("linked", { link }, title), title);
  if (location.hash.startsWith("#set/")) history.replaceState(null, "", "#playground");
});

/** @type {(incoming: Incoming) => Incoming} */
const localised = (incoming) => ({
  ...incoming,
  classes: incoming.classes.map((entry) => ({
    ...entry,
    name: localName(entry.name),
    builtIn: entry.name,
  })),
});

/** Returns a folder's files, named by their paths. @param {Folder} files @param {string[]} paths */
const filesAt = (files, paths) => paths.map((path) => new File([files.get(path) ?? ""], path));

/** Resolves to some files' content, by path. @param {Folder} files @param {string[]} paths */
async function contents(files, paths) {
  const chosen = filesAt(files, paths);
  const size = chosen.reduce((sum, file) => sum + file.size, 0);
  checkLimit("UPLOAD_BYTES", size, phrase("import.folder"));
  const entries = chosen.map(async (file) => [file.name, await base64(file)]);
  return Object.fromEntries(await Promise.all(entries));
}

/**
 * Asks the server about a folder by its paths, and sends any file that the answer depends on, such
 * as a table of labels. @template {{read?: string[]}} T @param {Folder} files
 * @param {(request: RequestTo<"arrange">) => Promise<T>} ask
 */
export async function askAboutFolder(files, ask) {
  checkLimit("FILES", files.size, phrase("import.folder"));
  const paths = [...files.keys()];
  const reply = await ask({ paths });
  return reply.read ? ask({ paths, files: await contents(files, reply.read) }) : reply;
}

/** @type {Action<[files: Folder]>} */
export const openFolder = reportingErrors(async (files) => {
  const title = phrase("import.folder");
  const layout = await askAboutFolder(files, (request) => call("arrange", request));
  const { project, classes = [], skipped: ignored = [], splits } = layout;
  if (project) {
    const request = { files: await contents(files, [...files.keys()]) };
    return receive(await stream("project-folder", request, title), title);
  }
  const chosen = filesAt(
    files,
    classes.flatMap(([, paths]) => paths),
  );
  const { read, skipped } = await readPictures(chosen, title);
  const filled = classes.map(([name, paths]) => ({
    name,
    pictures: flatten(read.splice(0, paths.length)),
  }));
  const incoming = { classes: filled, skipped: [...ignored, ...skipped], splits };
  receive(incoming, title);
  offerSplits(files, incoming);
});

/** Imports a folder or a zip as the examples. @param {QuerySource} source */
export const openExamples = (source) =>
  source instanceof File ? openZip(source) : openFolder(source);

/** Such a file is no fault, so it is listed with the offer. @param {Phrase} reason */
const isLeftAside = (reason) => reason instanceof Object && reason.key === "error.in_other_split";

/** @param {QuerySource} source @param {Incoming} incoming */
function offerSplits(source, { splits = [], skipped }) {
  if (!splits.length) return;
  const offers = splits
    .slice(0, MOST_SPLITS_OFFERED)
    .map((split) => [t("sort.offer.split", { split }), () => sortPictures(source, split)]);
  splitOffers = Object.fromEntries(offers);
  const details = skipped.filter(isLeftAside);
  notify("splits", t("sort.offer", { count: details.length }), { actions: splitOffers, details });
}

/**
 * Stores the worked example. Its ids are fixed, so that two first visits at once make one copy.
 * @param {StreamLine[]} lines
 */
export function beginWithStarter(lines) {
  let count = 0;
  put([
    ["token", newId()],
    ...replaceChanges(localised(assemble(lines)), () => `starter-${count++}`),
  ]);
}

/**
 * Resolves to a picture for each file, or to null where `skipped` has the reason.
 * @param {File[]} files @param {Phrase} title
 */
async function readPictures(files, title) {
  /** @type {{read: (Picture | null)[], skipped: Phrase[]}} */
  const { read, skipped } = { read: files.map(() => null), skipped: [] };
  const queue = files.entries();
  let done = 0;
  /** @param {ShowProgress} show */
  const worker = async (show) => {
    for (const [index, file] of queue) {
      try {
        read[index] = await readPicture(file);
      } catch (error) {
        skipped.push(messageOf(error));
      }
      show(++done, files.length);
    }
  };
  await withProgress(title, (show) =>
    Promise.all(Array(CONCURRENT_UPLOADS).fill(show).map(worker)),
  );
  return { read, skipped };
}

/** @type {<T>(name: Phrase, job: (show: ShowProgress) => Promise<T>) => Promise<T>} */
export async function withProgress(name, job) {
  const topic = newId();
  /** @type {ShowProgress} */
  const show = (done, total) =>
    notify(topic, t(total ? "import.progress" : "import.reading", { name, done, total }), {
      progress: [done, total],
    });
  dismiss("problem");
  show(0, 0);
  try {
    return await job(show);
  } finally {
    dismiss(topic);
  }
}

/** @template {StreamRoute} R @param {R} route @param {RequestTo<R>} body @param {Phrase} name */
const stream = (route, body, name) =>
  withProgress(name, async (show) => {
    const lines = await fetchLines(route, body, (lines) => {
      const heading = lines.find((line) => "total" in line);
      if (heading)
        show(lines.filter((line) => "label" in line && line.label !== null).length, heading.total);
    });
    return assemble(lines);
  });

/** @param {StreamLine[]} lines */
function assemble(lines) {
  /** @type {Incoming} */
  let incoming = { classes: [], skipped: [] };
  for (const line of lines) {
    if ("splits" in line) incoming.splits = line.splits;
    if ("classes" in line) {
      const classes = line.classes.map((entry) => ({ ...entry, pictures: [] }));
      incoming = { ...incoming, ...line, classes };
    }
    if (!("label" in line)) continue;
    const { label, picture, skip, heldOut } = line;
    if (heldOut) incoming.heldOut = picture;
    if (skip) incoming.skipped.push(skip);
    else if (label === null) incoming.query = picture;
    else if (picture) incoming.classes[label].pictures.push(picture);
  }
  return incoming;
}

/** @param {Incoming} incoming @param {Phrase} name */
function receive(incoming, name, merge = false) {
  showSkipped(incoming.skipped.filter((reason) => !isLeftAside(reason)));
  if (!incoming.settings && !incoming.classes.some((entry) => entry.pictures.length)) {
    throw new Error(t("import.nothing", { name }));
  }
  splitOffers = {};
  dismiss("splits");
  const mergeIn = () => changeAndNotify(phrase("did.merge", { name }), mergeChanges(incoming));
  if (merge) return mergeIn();
  const mergeInstead = reportingErrors(() => {
    undo();
    mergeIn();
  });
  const offers = allExamples().length ? { [t("import.mergeInstead")]: mergeInstead } : undefined;
  changeAndNotify(phrase("did.open", { name }), replaceChanges(incoming, newId), offers);
}

/** @param {Incoming} incoming @param {() => string} makeId @returns {Change[]} */
function replaceChanges({ classes, query, heldOut, settings, credit }, makeId) {
  /** @type {ClassInfo[]} */
  const placed = [];
  const records = classes.flatMap(({ name, builtIn, style, pictures }) => {
    const entry = { id: makeId(), name, builtIn, style: freeStyle(placed, style) };
    placed.push(entry);
    return [
      classRecord(entry),
      ...pictures.map((picture) => exampleRecord(entry.id, picture, makeId())),
    ];
  });
  const example = heldOut && records.find(([, record]) => record.picture === heldOut);
  const id = example?.[0].split(":")[1];
  const picture = heldOut ?? query;
  return [
    ...deleteAll("class", "example"),
    ...records,
    ...Object.entries(settings ?? {}).map(([name, value]) => settingRecord(name, value)),
    ["pad", picture && { picture, placed: true, heldOut: id, origin: id }],
    ["credit", credit],
  ];
}

/**
 * Returns the changes that add classes and pictures, but no picture that its class already has.
 * @param {Incoming} incoming @returns {Change[]}
 */
function mergeChanges({ classes, credit }) {
  /** @param {Picture} picture */
  const content = (picture) => JSON.stringify(toPayload(picture));
  const placed = [...store.classes];
  const records = [];
  const added = [];
  for (const { name, builtIn, pictures } of classes) {
    let entry = classNamed(name, placed);
    if (!entry) {
      entry = { id: newId(), name, builtIn, style: freeStyle(placed), examples: [] };
      placed.push(entry);
      records.push(classRecord(entry));
    }
    const known = new Set(entry.examples.map((example) => content(example.picture)));
    added.push(
      ...pictures.filter((p) => !known.has(content(p))).map((p) => exampleRecord(entry.id, p)),
    );
  }
  checkLimit("PAGE_CLASSES", placed.length, t("import.merged"));
  checkLimit("PAGE_EXAMPLES", allExamples().length + added.length, t("import.merged"));
  const credits = store.credit.includes(credit ?? "") ? store.credit : `${store.credit} ${credit}`;
  return [...records, ...added, ["credit", credits.trim().slice(0, 2000)]];
}

/** @param {Phrase[]} details */
export function showSkipped(details) {
  if (!details.length) return dismiss("skipped");
  notify("skipped", t("import.skipped", { count: details.length }), { tone: "problem", details });
}

/** @param {File} file @returns {Promise<string>} */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(t("file.unreadable", { name: file.name })));
    reader.readAsDataURL(file);
  });
