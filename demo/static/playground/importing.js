/** Brings in pictures, folders, zips, project files and example sets. */

import { dismiss, notify } from "../shell/notices.js";
import { call, checkLimit, fetchLines } from "../shell/server.js";
import { setup } from "../shell/setup.js";
import { phrase, localName, t } from "../shell/text.js";
import {
  addExamples,
  changeAndNotify,
  checkExampleLimit,
  classNamed,
  classRecord,
  exampleRecord,
  freeStyle,
  reportingErrors,
  placeOnPad,
  deleteAll,
} from "./actions.js";
import { undo } from "./history.js";
import { toPayload } from "./pictures.js";
import { allExamples, newId, put, setUpload, store } from "./work.js";

/**
 * @typedef {object} Incoming
 * @property {{name: string, style?: number, pictures: import("./work.js").Picture[]}[]} classes
 * @property {string[]} skipped
 * @property {import("./work.js").Picture} [query]
 * @property {import("./work.js").Picture} [heldOut] The example that the query is, if it is one.
 * @property {object} [settings]
 * @property {string} [credit]
 */

const CONCURRENT_UPLOADS = 2;

export const isArchive = (file) => /\.(zip|tm)$/i.test(file.name);

/** The file takes the pad at once, so that what is added or sent meanwhile is this picture. */
export const uploadQuery = reportingErrors(async ([file, ...others]) => {
  const upload = { file, picture: readPicture(file) };
  dismiss("problem");
  setUpload(upload);
  if (others.length) notify("hint", t("pad.onlyOne", { name: file.name }), { seconds: 8 });
  try {
    const picture = await upload.picture;
    if (store.upload === upload) placeOnPad(picture);
  } finally {
    if (store.upload === upload) setUpload(undefined);
  }
});

/** Adds pictures to one class. Every picture in a zip counts, whichever folder it is in. */
export const uploadExamples = reportingErrors(async (classId, files) => {
  const loose = files.filter((file) => !isArchive(file)).sort(byName);
  checkExampleLimit(loose.length);
  const skipped = [];
  const read = await withProgress(t("import.pictures"), (show) =>
    readPictures(loose, skipped, show),
  );
  const pictures = read.filter(Boolean);
  for (const file of files.filter(isArchive).sort(byName)) {
    try {
      const incoming = await streamFile("zip-pictures", file);
      pictures.push(...incoming.classes.flatMap((entry) => entry.pictures));
      skipped.push(...incoming.skipped);
    } catch (error) {
      skipped.push(error.message);
    }
  }
  showSkipped(skipped);
  if (pictures.length) addExamples(classId, pictures);
});

/** The natural order, in which 2 comes before 10. */
const byName = (a, b) => a.name.localeCompare(b.name, "en", { numeric: true });

export const openZip = reportingErrors(async (file, merge = false) => {
  receive(await streamFile("zip", file), file.name, merge);
});

/** @param {string[]} [typed] Quick, Draw! categories, in English or in the page's language. */
export const openSet = reportingErrors(async (name, typed) => {
  const categories = typed?.map(
    (text) => setup.categories.find((category) => localName(category) === text) ?? text,
  );
  const [title, seed] = [phrase(`sets.${name}`), Math.floor(Math.random() * 2 ** 31)];
  receive(localised(await stream("set", { name, categories, seed }, title)), title, false);
});

/** The address is cleared once the set is in, so that a reload does not replace the work again. */
export const followLink = reportingErrors(async () => {
  const link = location.hash.match(/^#set\/(.*)/)?.[1];
  if (link === undefined) return;
  const title = phrase("link.name");
  receive(await stream("linked", { link }, title), title, false);
  if (location.hash.startsWith("#set/")) history.replaceState(null, "", "#playground");
});

const localised = (incoming) => ({
  ...incoming,
  classes: incoming.classes.map((entry) => ({
    ...entry,
    name: localName(entry.name),
    builtIn: entry.name,
  })),
});

/** @param {Map<string, File>} files By path. */
export const openFolder = reportingErrors(async (files) => {
  const title = phrase("import.folder");
  checkLimit("FILES", files.size, title);
  const encode = async (paths) => {
    const size = paths.reduce((sum, path) => sum + files.get(path).size, 0);
    checkLimit("UPLOAD_BYTES", size, title);
    const entries = paths.map(async (path) => [path, await base64(files.get(path))]);
    return Object.fromEntries(await Promise.all(entries));
  };
  const paths = [...files.keys()];
  let layout = await call("arrange", { paths });
  // Some layouts depend on what a small file says, such as a table of labels.
  if (layout.read) layout = await call("arrange", { paths, files: await encode(layout.read) });
  const { project, classes, skipped } = layout;
  if (project)
    return receive(
      await stream("project-folder", { files: await encode(paths) }, title),
      title,
      false,
    );
  const named = classes
    .flatMap(([, paths]) => paths)
    .map((path) => new File([files.get(path)], path));
  const read = await withProgress(title, (show) => readPictures(named, skipped, show));
  const filled = classes.map(([name, paths]) => ({
    name,
    pictures: read.splice(0, paths.length).filter(Boolean),
  }));
  receive({ classes: filled, skipped }, title, false);
});

/** Ids are fixed, so that two first visits at once still make one starter. */
export function beginWithStarter(lines) {
  let count = 0;
  put([["token", newId()], ...replaceChanges(localised(assemble(lines)), () => `starter-${count++}`)]);
}

export function readPicture(file) {
  checkLimit("PICTURE_BYTES", file.size, file.name);
  return call(`picture?name=${encodeURIComponent(file.name)}`, file);
}

/** A picture for each file, or null where `skipped` has gained the reason. */
async function readPictures(files, skipped, show) {
  const pictures = files.map(() => null);
  let [next, done] = [0, 0];
  const worker = async () => {
    while (next < files.length) {
      const index = next++;
      try {
        pictures[index] = await readPicture(files[index]);
      } catch (error) {
        skipped.push(error.message);
      }
      show(++done, files.length);
    }
  };
  await Promise.all(Array.from({ length: CONCURRENT_UPLOADS }, worker));
  return pictures;
}

async function withProgress(name, job) {
  const topic = newId();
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

const stream = (route, body, name) =>
  withProgress(name, async (show) => {
    const tell = ([heading, ...rest]) =>
      heading && show(Math.min(rest.length, heading.total), heading.total);
    return assemble(await fetchLines(route, body, tell));
  });

const streamFile = (route, file) =>
  stream(`${route}?name=${encodeURIComponent(file.name)}`, file, file.name);

/** @returns {Incoming} */
function assemble([heading, ...lines]) {
  const incoming = {
    ...heading,
    classes: heading.classes.map((entry) => ({ ...entry, pictures: [] })),
  };
  for (const { label, picture, skip, heldOut } of lines) {
    if (heldOut) incoming.heldOut = picture;
    if (skip) incoming.skipped.push(skip);
    else if (picture && label === null) incoming.query = picture;
    else if (picture) incoming.classes[label].pictures.push(picture);
  }
  return incoming;
}

function receive(incoming, name, merge) {
  showSkipped(incoming.skipped);
  if (!incoming.settings && !incoming.classes.some((entry) => entry.pictures.length)) {
    throw new Error(t("import.nothing", { name }));
  }
  if (merge) return changeAndNotify(phrase("did.merge", { name }), mergeChanges(incoming));
  const mergeInstead = reportingErrors(() => {
    undo();
    receive(incoming, name, true);
  });
  const offers = allExamples().length ? [[t("import.mergeInstead"), mergeInstead]] : [];
  changeAndNotify(phrase("did.open", { name }), replaceChanges(incoming, newId), offers);
}

function replaceChanges({ classes, query, heldOut, settings, credit }, makeId) {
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
    ...Object.entries(settings ?? {}).map(([name, value]) => [`setting:${name}`, value]),
    ["pad", picture && { picture, placed: true, heldOut: id, origin: id }],
    ["credit", credit],
  ];
}

/** A picture that its class already has is not added again. */
function mergeChanges({ classes, credit }) {
  const content = (picture) => JSON.stringify(toPayload(picture));
  const [placed, records, added] = [[...store.classes], [], []];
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

function showSkipped(details) {
  if (!details.length) return dismiss("skipped");
  notify("skipped", t("import.skipped", { count: details.length }), { tone: "problem", details });
}

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(t("file.unreadable", { name: file.name })));
    reader.readAsDataURL(file);
  });
