/** The one store: classes, examples, settings, the pad, and the history that undoes them. */

import { signal } from "../shell/dom.js";
import { setup } from "../shell/setup.js";
import { t } from "../shell/text.js";
import * as storage from "./storage.js";

/**
 * @typedef {{kind: "drawing" | "photo", strokes?: number[][][], data?: string,
 *   thumbnail?: string}} Picture Pen strokes, or a file in base64 with its thumbnail.
 * @typedef {{id: string, classId: string, order: number, picture: Picture}} Example
 * @typedef {{id: string, name: string, style: number, order: number, examples: Example[]}} Class
 * @typedef {{picture: Picture, placed?: boolean, heldOut?: string, arrival?: string}} Pad
 *   `placed` if not drawn here; `heldOut` and `arrival` name the example or the student's query.
 */

const MOST_STEPS = 50;

const records = new Map();
let redoable = [];
let latestOrder = 0;

/** Fires after any change but the pad's. */
export const workChanged = signal();
export const padChanged = signal();

export const work = {
  /** @type {Class[]} */
  classes: [],
  /** Changes with the classes' names and styles, but not with their examples. */
  looks: "",
  /** @type {Pad | undefined} */
  pad: undefined,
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

/** Names that differ only in case or outer spaces are one class. */
export const nameKey = (name) => name.trim().normalize("NFC").toUpperCase().toLowerCase();

export const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))]
    .map((n) => n.toString(16).padStart(2, "0"))
    .join("");

export const nextOrder = () => (latestOrder = Math.max(latestOrder + 1, 1000 * Date.now()));

/** Resolves to whether this browser has been here before. */
export async function loadWork() {
  // Each tab keeps its own pad, so that drawing in one never wipes the other's.
  storage.changedElsewhere.listen((changes) => apply(changes.filter(([key]) => key !== "pad")));
  apply(await storage.readAll());
  return records.has("token");
}

/** A change that Undo passes over. Resolves to whether it, and all before it, are stored. */
export function put(changes) {
  const stored = storage.write(changes);
  apply(changes);
  return stored;
}

/** The pad in mid-stroke, which is stored only when the pen lifts. */
export const previewPad = (pad) => apply([["pad", pad]]);

/** A change that can be undone. Consecutive ones with the same `run` are undone together. */
export function change(label, changes, run) {
  redoable = [];
  if (run && work.lastStep?.run === run) return put(changes);
  record(label, changes, run);
}

export function undo() {
  const step = work.lastStep;
  if (!step) return;
  redoable.push({ label: step.label, changes: inverseOf(step.inverse) });
  put([...step.inverse, [`step:${step.id}`, undefined]]);
}

export function redo() {
  const step = redoable.pop();
  if (step) record(step.label, step.changes);
}

function record(label, changes, run) {
  const step = { label, run, order: nextOrder(), inverse: inverseOf(changes) };
  const expired = listed("step")
    .slice(0, 1 - MOST_STEPS)
    .map(({ id }) => [`step:${id}`, undefined]);
  put([...changes, ...expired, [`step:${newId()}`, step]]);
}

const inverseOf = (changes) => changes.map(([key]) => [key, records.get(key)]);

function apply(changes) {
  for (const [key, value] of changes) {
    if (value === undefined) records.delete(key);
    else records.set(key, value);
    latestOrder = Math.max(latestOrder, value?.order ?? 0);
  }
  const before = work.pad;
  work.pad = records.get("pad");
  if (changes.some(([key]) => key !== "pad")) {
    derive();
    workChanged.fire();
  }
  if (work.pad !== before) padChanged.fire(before);
}

function derive() {
  const byName = new Map();
  const byId = new Map();
  // Two tabs can race: same-named classes show as one, and no example is left without a class.
  const admit = (entry) => {
    if (!byName.has(nameKey(entry.name)))
      byName.set(nameKey(entry.name), { ...entry, examples: [] });
    byId.set(entry.id, byName.get(nameKey(entry.name)));
  };
  listed("class").forEach(admit);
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
    nextStep: redoable.at(-1),
  });
}

/** The records of one kind, in order, each with its id. */
export const listed = (kind) =>
  [...records]
    .filter(([key]) => key.startsWith(`${kind}:`))
    .map(([key, value]) => ({ ...value, id: key.slice(kind.length + 1) }))
    .sort((a, b) => a.order - b.order || a.id.localeCompare(b.id));
