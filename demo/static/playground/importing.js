/** Brings in pictures, folders, zips, project files and example sets. */

import { dismiss, notify } from "../shell/notices.js";
import { call, checkLimit, fetchLines } from "../shell/server.js";
import { localName, t } from "../shell/text.js";
import { addExamples, announce, classNamed, classRecord, exampleRecord } from "./actions.js";
import { freeStyle, guarded, placeOnPad, removingAll } from "./actions.js";
import { sendable } from "./pictures.js";
import { allExamples, newId, put, undo, work } from "./work.js";

/**
 * @typedef {object} Incoming
 * @property {{name: string, style?: number, pictures: import("./work.js").Picture[]}[]} classes
 * @property {string[]} skipped
 * @property {import("./work.js").Picture} [query]
 * @property {object} [settings]
 * @property {string} [credit]
 */

const AT_ONCE = 2;
let latestQuery = null;

export const uploadQuery = guarded(async ([file, ...others]) => {
  latestQuery = file;
  const picture = await withProgress(file.name, () => readPicture(file));
  if (latestQuery === file) placeOnPad(picture);
  if (others.length) notify("hint", t("pad.onlyOne", { name: file.name }), { seconds: 8 });
});

export const uploadExamples = guarded(async (classId, files) => {
  checkLimit("PAGE_EXAMPLES", allExamples().length + files.length, t("example.more"));
  const skipped = [];
  const read = await withProgress(t("import.pictures"), (show) =>
    readPictures(files, skipped, show),
  );
  const pictures = read.filter(Boolean);
  if (pictures.length) addExamples(classId, pictures);
  tellSkipped(skipped);
});

export const openZip = guarded(async (file, merge = false) => {
  receive(
    await stream(`zip?name=${encodeURIComponent(file.name)}`, file, file.name),
    file.name,
    merge,
  );
});

export const openSet = guarded(async (name, categories) => {
  const [title, seed] = [t(`sets.${name}`), Math.floor(Math.random() * 2 ** 31)];
  receive(localised(await stream("set", { name, categories, seed }, title)), title, false);
});

/** The address is cleared once the set is in, so that a reload does not replace the work again. */
export const followLink = guarded(async () => {
  const link = location.hash.match(/^#set\/(.*)/)?.[1];
  if (link === undefined) return;
  receive(await stream("linked", { link }, t("link.name")), t("link.name"), false);
  if (location.hash.startsWith("#set/")) history.replaceState(null, "", "#playground");
});

const localised = (incoming) => ({
  ...incoming,
  classes: incoming.classes.map((entry) => ({ ...entry, name: localName(entry.name) })),
});

/** @param {Map<string, File>} files By path. */
export const openFolder = guarded(async (files) => {
  const title = t("import.folder");
  checkLimit("FILES", files.size, title);
  const { project, classes, skipped } = await call("arrange", { paths: [...files.keys()] });
  if (project) {
    checkLimit(
      "UPLOAD_BYTES",
      [...files.values()].reduce((sum, file) => sum + file.size, 0),
      title,
    );
    const encoded = await Promise.all(
      [...files].map(async ([path, file]) => [path, await base64(file)]),
    );
    return receive(
      await stream("project-folder", { files: Object.fromEntries(encoded) }, title),
      title,
      false,
    );
  }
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
  put([["token", newId()], ...replacing(localised(assemble(lines)), () => `starter-${count++}`)]);
}

function readPicture(file) {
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
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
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

/** @returns {Incoming} */
function assemble([heading, ...lines]) {
  const incoming = {
    ...heading,
    classes: heading.classes.map((entry) => ({ ...entry, pictures: [] })),
  };
  for (const { label, picture, skip } of lines) {
    if (skip) incoming.skipped.push(skip);
    else if (picture && label === null) incoming.query = picture;
    else if (picture) incoming.classes[label].pictures.push(picture);
  }
  return incoming;
}

function receive(incoming, name, merge) {
  tellSkipped(incoming.skipped);
  if (!incoming.settings && !incoming.classes.some((entry) => entry.pictures.length)) {
    throw new Error(t("import.nothing", { name }));
  }
  if (merge) return announce(t("did.merge", { name }), merging(incoming));
  const mergeInstead = guarded(() => {
    undo();
    receive(incoming, name, true);
  });
  const offers = allExamples().length ? [[t("import.mergeInstead"), mergeInstead]] : [];
  announce(t("did.open", { name }), replacing(incoming, newId), offers);
}

function replacing({ classes, query, settings, credit }, makeId) {
  const placed = [];
  const records = classes.flatMap(({ name, style, pictures }) => {
    const entry = { id: makeId(), name, style: freeStyle(placed, style) };
    placed.push(entry);
    return [
      classRecord(entry),
      ...pictures.map((picture) => exampleRecord(entry.id, picture, makeId())),
    ];
  });
  return [
    ...removingAll(),
    ...records,
    ...Object.entries(settings ?? {}).map(([name, value]) => [`setting:${name}`, value]),
    ["pad", query && { picture: query, placed: true }],
    ["credit", credit],
  ];
}

/** A picture that its class already has is not added again. */
function merging({ classes, credit }) {
  const content = (picture) => JSON.stringify(sendable(picture));
  const [placed, records, added] = [[...work.classes], [], []];
  for (const { name, pictures } of classes) {
    let entry = classNamed(name, placed);
    if (!entry) {
      entry = { id: newId(), name, style: freeStyle(placed), examples: [] };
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
  const credits = work.credit.includes(credit ?? "") ? work.credit : `${work.credit} ${credit}`;
  return [...records, ...added, ["credit", credits.trim().slice(0, 2000)]];
}

function tellSkipped(details) {
  if (!details.length) return dismiss("skipped");
  notify("skipped", t("import.skipped", { count: details.length }), { tone: "problem", details });
}

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(t("file.unreadable", { name: file.name })));
    reader.readAsDataURL(file);
  });
