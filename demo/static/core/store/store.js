/** The one store: classes, examples, settings and the pad, derived from the stored records. */

import { setup } from "../setup.js";
import { signal } from "../signals.js";
import { localName, t } from "../text.js";
import * as storage from "./storage.js";

/** @type {Map<string, Change[1]>} */
const records = new Map();
let latestOrder = 0;

/** Fires after any change but the pad's. */
export const storeChanged = signal();
/** Fires with what `store.pad` was before. @type {Signal<[Pad | undefined]>} */
export const padChanged = signal();

/** @type {Store} */
export const store = {
  classes: [],
  appearance: "",
  settings: setup.settings,
  credit: "",
  token: "",
};

/** @type {<K extends keyof Records>(key: K) => Records[K] | undefined} */
export const getRecord = (key) => records.get(key);
/** @param {ClassInfo} entry */
export const classInfo = ({ id, name, style }) => ({ id, name, style });
export const allExamples = () => store.classes.flatMap((entry) => entry.examples);
/** @param {string} [id] */
export const classWithId = (id) => store.classes.find((entry) => entry.id === id);
/** @param {string} [id] */
export const exampleWithId = (id) => allExamples().find((example) => example.id === id);

/**
 * Returns what two names must share to be one class: outer spaces and accent encoding are ignored.
 * @param {string} name
 */
export const nameKey = (name) => name.trim().normalize("NFC");

export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))]
    .map((n) => n.toString(16).padStart(2, "0"))
    .join("");

export const nextOrder = () => (latestOrder = Math.max(latestOrder + 1, 1000 * Date.now()));

/** Tells whether a pad's picture is a copy of one that was removed. @param {Pad} [pad] */
export function isOriginRemoved(pad) {
  if (!pad?.origin || getRecord(`example:${pad.origin}`)) return false;
  const arrival = getRecord(`arrival:${pad.origin}`);
  return !arrival?.picture || Boolean(arrival.held);
}

/** Returns the change that deletes a record. @param {string} key @returns {Change} */
export const deletion = (key) => [key, undefined];

/** Resolves to whether this browser has been here before. */
export async function loadStore() {
  // Each tab keeps its own pad, so that drawing in one never wipes the other's.
  storage.changedElsewhere.listen((changes) => apply(changes.filter(([key]) => key !== "pad")));
  storage.emptied.listen(() => storage.write([...records]));
  apply(await storage.readAll());
  return records.has("token");
}

/**
 * Makes changes that Undo passes over. Resolves to whether they, and all before, are stored.
 * @param {Change[]} changes
 */
export function put(changes) {
  const stored = storage.write(changes);
  if (store.camera && changes.some(([key, value]) => key === "pad" && value)) setCamera(undefined);
  apply(changes);
  return stored;
}

/** Changes the pad without storing it, as in mid-stroke. @param {Pad} [pad] */
export const previewPad = (pad) => apply([["pad", pad]]);

/** Covers the pad with an upload until it next changes, or uncovers it. @param {Upload} [upload] */
export const setUpload = (upload) => coverPad({ upload });

/** Covers the pad with the camera until it gets a picture, or uncovers it. @param {Camera} [camera] */
export const setCamera = (camera) => coverPad({ camera });

/** @param {Pick<Store, "upload" | "camera">} cover */
function coverPad({ upload, camera }) {
  const before = store.pad;
  Object.assign(store, { upload, camera });
  store.pad = visiblePad();
  padChanged.fire(before);
}

/** @param {Change[]} changes */
function apply(changes) {
  for (const [key, value] of changes) {
    if (value === undefined) records.delete(key);
    else records.set(key, value);
    latestOrder = Math.max(latestOrder, value?.order ?? 0);
  }
  const padWritten = changes.some(([key]) => key === "pad");
  if (padWritten) store.upload = undefined;
  const before = store.pad;
  store.pad = visiblePad();
  if (changes.some(([key]) => key !== "pad")) {
    derive();
    storeChanged.fire();
  }
  if (padWritten || store.pad !== before) padChanged.fire(before);
}

const visiblePad = () =>
  store.upload || store.camera || isOriginRemoved(getRecord("pad")) ? undefined : getRecord("pad");

function derive() {
  /** @type {Map<string, Class>[]} */
  const [byName, byId] = [new Map(), new Map()];
  // Two tabs can race: same-named classes show as one, and no example is left without a class.
  const admit = (/** @type {Omit<Class, "examples">} */ entry) => {
    const shown = byName.get(nameKey(entry.name)) ?? { ...entry, examples: [] };
    byName.set(nameKey(entry.name), shown);
    byId.set(entry.id, shown);
    return shown;
  };
  namedClasses().forEach(admit);
  for (const example of listRecords("example")) {
    const { classId: id, order } = example;
    const entry =
      byId.get(id) ??
      admit({ id, order, name: t("class.recovered"), style: setup.styles.length - 1 });
    entry.examples.push({ ...example, classId: entry.id });
  }
  const settings = Object.entries(setup.settings).map(([name, usual]) => {
    return [name, records.has(`setting:${name}`) ? records.get(`setting:${name}`) : usual];
  });
  Object.assign(store, {
    classes: [...byName.values()],
    appearance: JSON.stringify([...byName.values()].map(classInfo)),
    settings: Object.fromEntries(settings),
    credit: records.get("credit") ?? "",
    token: records.get("token") ?? "",
    lastStep: listRecords("step").at(-1),
  });
}

/**
 * Returns the classes' records. A name that the page gave follows the page's language, unless
 * another class already has the translation as its name.
 */
export function namedClasses() {
  const classes = listRecords("class");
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

/**
 * Returns the records whose keys have a prefix, in order, each with its id.
 * @type {<P extends keyof Collections>(prefix: P) => (Collections[P] & {id: string})[]}
 */
export const listRecords = (prefix) =>
  [...records]
    .filter(([key]) => key.startsWith(`${prefix}:`))
    .map(([key, value]) => ({ ...value, id: key.slice(prefix.length + 1) }))
    .sort((a, b) => a.order - b.order || a.id.localeCompare(b.id));
