/** The one store: classes, examples, settings and the pad, derived from the stored records. */

import { signal } from "../shell/dom.js";
import { setup } from "../shell/setup.js";
import { localName, t } from "../shell/text.js";
import * as storage from "./storage.js";

/**
 * @typedef {{kind: string, strokes?: number[][][], data?: string, thumbnail?: string}} Picture
 *   Pen strokes, or a file in base64 with its thumbnail.
 * @typedef {{id: string, classId: string, order: number, picture: Picture}} Example
 * @typedef {{file: File, picture: Promise<Picture>}} Upload A file that the server is reading.
 *
 * @typedef {object} Class
 * @property {string} id
 * @property {string} name
 * @property {number} style Which colour and marker it has.
 * @property {number} [order] Given when it is stored.
 * @property {Example[]} examples
 * @property {string} [builtIn] The English name of a built-in class, which is shown translated.
 * @property {number} [number] Its number, while it is still called "Class 2" or the like.
 *
 * @typedef {object} Pad
 * @property {Picture} picture
 * @property {boolean} [placed] Whether it came from elsewhere, rather than being drawn here.
 * @property {string} [origin] The id of the example, or the student's query, that it came from.
 * @property {string} [heldOut] The id of the example that is left out of its prototype.
 * @property {boolean} [borrowed] Whether it is a student's query that is only taking its turn.
 */

const records = new Map();
let latestOrder = 0;

/** Fires after any change but the pad's. */
export const workChanged = signal();
/** Fires with what `work.pad` was before. */
export const padChanged = signal();

export const work = {
  /** @type {Class[]} */
  classes: [],
  /** Changes with the classes' names and styles, but not with their examples. */
  looks: "",
  /** @type {Pad | undefined} */
  pad: undefined,
  /** @type {Upload | undefined} While there is one, the pad shows it and has no picture yet. */
  upload: undefined,
  settings: setup.settings,
  credit: "",
  token: "",
  /** What Undo and Redo would act on. */
  lastStep: undefined,
  nextStep: undefined,
};

export const recorded = (key) => records.get(key);
export const allExamples = () => work.classes.flatMap((entry) => entry.examples);
export const classWithId = (id) => work.classes.find((entry) => entry.id === id);
export const exampleWithId = (id) => allExamples().find((example) => example.id === id);

/** Names that differ only in outer spaces, or in how an accent is encoded, are one class. */
export const nameKey = (name) => name.trim().normalize("NFC");

export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))]
    .map((n) => n.toString(16).padStart(2, "0"))
    .join("");

export const nextOrder = () => (latestOrder = Math.max(latestOrder + 1, 1000 * Date.now()));

/** Whether an example, or a student's accepted query, has this id. Nothing else may be shown. */
export function isPresent(id) {
  const arrival = records.get(`arrival:${id}`);
  return records.has(`example:${id}`) || Boolean(arrival?.picture && !arrival.held);
}

/** Whether a pad holds a copy of a picture that has since been removed. */
export const isWithdrawn = (pad) => Boolean(pad?.origin) && !isPresent(pad.origin);

/** Resolves to whether this browser has been here before. */
export async function loadWork() {
  // Each tab keeps its own pad, so that drawing in one never wipes the other's.
  storage.changedElsewhere.listen((changes) => apply(changes.filter(([key]) => key !== "pad")));
  storage.emptied.listen(() => storage.write([...records]));
  apply(await storage.readAll());
  return records.has("token");
}

/** A change that Undo passes over. Resolves to whether it, and all before it, are stored. */
export function put(changes) {
  const stored = storage.write(changes);
  apply(changes);
  return stored;
}

/** Changes the pad without storing it, as in mid-stroke. */
export const previewPad = (pad) => apply([["pad", pad]]);

/** Covers the pad with an Upload, until the pad next changes. Without one, uncovers it. */
export function setUpload(upload) {
  const before = work.pad;
  work.upload = upload;
  work.pad = visiblePad();
  padChanged.fire(before);
}

function apply(changes) {
  for (const [key, value] of changes) {
    if (value === undefined) records.delete(key);
    else records.set(key, value);
    latestOrder = Math.max(latestOrder, value?.order ?? 0);
  }
  const padWritten = changes.some(([key]) => key === "pad");
  if (padWritten) work.upload = undefined;
  const before = work.pad;
  work.pad = visiblePad();
  if (changes.some(([key]) => key !== "pad")) {
    derive();
    workChanged.fire();
  }
  if (padWritten || work.pad !== before) padChanged.fire(before);
}

const visiblePad = () =>
  work.upload || isWithdrawn(records.get("pad")) ? undefined : records.get("pad");

function derive() {
  const byName = new Map();
  const byId = new Map();
  // Two tabs can race: same-named classes show as one, and no example is left without a class.
  const admit = (entry) => {
    if (!byName.has(nameKey(entry.name)))
      byName.set(nameKey(entry.name), { ...entry, examples: [] });
    byId.set(entry.id, byName.get(nameKey(entry.name)));
  };
  namedClasses().forEach(admit);
  for (const example of listed("example")) {
    const { classId: id, order } = example;
    if (!byId.has(id))
      admit({ id, order, name: t("class.recovered"), style: setup.styles.length - 1 });
    byId.get(id).examples.push({ ...example, classId: byId.get(id).id });
  }
  const settings = Object.entries(setup.settings).map(([name, usual]) => {
    return [name, records.has(`setting:${name}`) ? records.get(`setting:${name}`) : usual];
  });
  Object.assign(work, {
    classes: [...byName.values()],
    looks: JSON.stringify([...byName.values()].map(({ id, name, style }) => [id, name, style])),
    settings: Object.fromEntries(settings),
    credit: records.get("credit") ?? "",
    token: records.get("token") ?? "",
    lastStep: listed("step").at(-1),
  });
}

/**
 * The classes' records. A name that the page gave follows the page's language, unless another
 * class already has the translation as its name.
 */
export function namedClasses() {
  const classes = listed("class");
  // For each name that is taken, the stored name of the class that has it.
  const owners = new Map(classes.map(({ name }) => [nameKey(name), name]));
  return classes.map((entry) => {
    const { name, builtIn, number } = entry;
    const local = builtIn ? localName(builtIn) : number && t("class.numbered", { number });
    if (!local || (owners.get(local) ?? name) !== name) return entry;
    owners.set(local, name);
    return { ...entry, name: local };
  });
}

/** The records of one kind, in order, each with its id. */
export const listed = (kind) =>
  [...records]
    .filter(([key]) => key.startsWith(`${kind}:`))
    .map(([key, value]) => ({ ...value, id: key.slice(kind.length + 1) }))
    .sort((a, b) => a.order - b.order || a.id.localeCompare(b.id));
