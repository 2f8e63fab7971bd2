/** What a person can do to classes and examples. Each is one step of history. */

import { checkLimit } from "../client.js";
import { find } from "../dom.js";
import { notify, reportingErrors } from "../page/notices.js";
import { beginsWith } from "../pictures.js";
import { signal } from "../signals.js";
import { phrase, t, translate } from "../text.js";
import { cancel, change, undo } from "./history.js";
import {
  allExamples,
  classWithId,
  deletion,
  exampleWithId,
  getRecord,
  listRecords,
  namedClasses,
  nameKey,
  newId,
  nextOrder,
  put,
  store,
} from "./store.js";

/** @type {(entry: ClassInfo & Partial<ClassRecord>) => Change} */
export const classRecord = ({ id, name, style, builtIn, number, order = nextOrder() }) => [
  `class:${id}`,
  { name, style, order, ...(builtIn && { builtIn }), ...(number && { number }) },
];

/** @param {string} classId @param {Picture} picture @returns {Change} */
export const exampleRecord = (classId, picture, id = newId()) => [
  `example:${id}`,
  { classId, picture, order: nextOrder() },
];

/** @type {(name: string, value: unknown) => Change} */
export const settingRecord = (name, value) => [`setting:${name}`, value];

/** Returns the changes that delete whole collections. @param {(keyof Collections)[]} prefixes */
export const deleteAll = (...prefixes) =>
  prefixes.flatMap((prefix) => listRecords(prefix).map(({ id }) => deletion(`${prefix}:${id}`)));

/** @param {string} name */
export const classNamed = (name, classes = store.classes) =>
  classes.find((entry) => nameKey(entry.name) === nameKey(name));

/** Returns the first unused style. @param {ClassInfo[]} classes @param {number | null} [wanted] */
export function freeStyle(classes, wanted) {
  let style = wanted ?? 0;
  while (classes.some((entry) => entry.style === style)) style += 1;
  return style;
}

/** Fires with the id of a class that was just made, and needs a name. @type {Signal<[string]>} */
export const classAdded = signal();

/** @param {number} number @param {number} style */
const numberedClass = (number, style) => ({
  id: newId(),
  name: t("class.numbered", { number }),
  number,
  style,
});

/** Adds a class. Given the pad, its picture becomes the first example. @param {Pad} [pad] */
function createClass(pad) {
  checkLimit("PAGE_CLASSES", store.classes.length + 1, t("class.another"));
  let number = store.classes.length + 1;
  while (classNamed(t("class.numbered", { number }))) number += 1;
  const entry = numberedClass(number, freeStyle(store.classes));
  const example = pad ? padToClassChanges(pad, entry.id) : [];
  change(phrase("did.addClass"), [classRecord(entry), ...example]);
  classAdded.fire(entry.id);
  return entry.id;
}

export const addClass = reportingErrors(() => createClass());
export const classFromPad = reportingErrors(() =>
  store.camera ? addPadToClass(createClass()) : store.pad && createClass(store.pad),
);

export function startEmpty() {
  changeAndNotify(phrase("did.empty"), [
    ...deleteAll("class", "example"),
    ...[1, 2].map((number) => classRecord(numberedClass(number, number - 1))),
    ["pad", undefined],
    ["credit", undefined],
  ]);
}

/**
 * Starts one edit of a class's name. `type` follows the field, and the whole edit is one step.
 * While the field is empty, or passes through another class's name, the class keeps its old one.
 * @param {Class} original
 */
export function startRenaming(original) {
  const [{ id }, run] = [original, newId()];
  const records = recordsOf(original);
  /** @param {Pick<Class, "name" | "builtIn" | "number">} naming */
  const rename = ({ name, builtIn, number }) => {
    if (!classWithId(id) || classWithId(id)?.name === name) return;
    const renamed = records.map((entry) => classRecord({ ...entry, name, builtIn, number }));
    change(phrase("did.rename"), renamed, run);
  };
  /** @param {string} name */
  const sameNamed = (name) =>
    store.classes.find((entry) => entry.id !== id && nameKey(entry.name) === nameKey(name));
  const restore = () => {
    cancel(run);
    rename(original); // if another tab has made a step since, so that there was none to cancel
  };
  /** @param {string} text */
  function type(text) {
    const name = text.trim();
    if (!name || name === original.name || sameNamed(name)) restore();
    else rename({ name });
  }
  /** @param {string} text */
  function finish(text) {
    const [entry, kept] = [classWithId(id), sameNamed(text)];
    if (!entry || !kept) return;
    const moved = entry.examples.map((example) =>
      exampleRecord(kept.id, example.picture, example.id),
    );
    const label = phrase("did.mergeClasses", { name: kept.name });
    changeAndNotify(label, [...moved, ...deleteClassRecords(entry)]);
  }
  return { type, finish, restore };
}

/** @param {string} id */
export function deleteClass(id) {
  const entry = classWithId(id);
  if (!entry) return;
  const examples = entry.examples.map((example) => deletion(`example:${example.id}`));
  const label = phrase("did.deleteClass", { name: entry.name });
  changeAndNotify(label, [...deleteClassRecords(entry), ...examples]);
}

/** Returns every record that is shown as this class. @param {ClassInfo} entry */
const recordsOf = ({ name }) =>
  namedClasses().filter((entry) => nameKey(entry.name) === nameKey(name));

/** @param {ClassInfo} entry */
const deleteClassRecords = (entry) => recordsOf(entry).map(({ id }) => deletion(`class:${id}`));

/** @param {number} count */
export const checkExampleLimit = (count) =>
  checkLimit("PAGE_EXAMPLES", allExamples().length + count, t("example.more"));

/** @param {string} classId @param {Picture[]} pictures */
export function addExamples(classId, pictures) {
  checkExampleLimit(pictures.length);
  const added = pictures.map((picture) => exampleRecord(classId, picture));
  change(phrase("did.add", { count: pictures.length }), added);
}

/** @type {Action<[classId: string]>} */
export const addPadToClass = reportingErrors(async (classId) => {
  const { pad, upload, camera } = store;
  const example = pad && exampleOnPad(pad);
  if (camera) {
    const release = camera.gather(classId);
    release();
  } else if (upload) {
    put([["pad", undefined]]);
    // A file that cannot be read is reported where it was chosen.
    const picture = await upload.picture.catch(() => null);
    if (picture) addExamples(classId, [picture]);
  } else if (!pad) notify("hint", t("pad.nothing"), { seconds: 4 });
  else if (!example) change(phrase("did.add", { count: 1 }), padToClassChanges(pad, classId));
  else if (example.classId === classId) put([["pad", undefined]]);
  else changeAndNotify(moveLabel(example, classId), padToClassChanges(pad, classId));
});

/** Returns the example that is on the pad. A partly erased one is a new picture. @param {Pad} pad */
const exampleOnPad = (pad) => (pad.erased ? undefined : exampleWithId(pad.heldOut));

/**
 * Returns the changes that move the pad's picture into a class.
 * @param {Pad} pad @param {string} classId @returns {Change[]}
 */
function padToClassChanges(pad, classId) {
  const [{ picture, origin = "" }, moved] = [pad, exampleOnPad(pad)];
  if (!moved) checkExampleLimit(1);
  // A student's query keeps its id, so that removing it from the room removes the example too.
  const isStudents = getRecord(`arrival:${origin}`) && !exampleWithId(origin);
  const id = moved?.id ?? (isStudents ? origin : newId());
  return [exampleRecord(classId, picture, id), ["pad", undefined]];
}

/** @param {Example} example @param {string} classId */
function moveLabel(example, classId) {
  const [from, to] = [example.classId, classId].map((id) => classWithId(id)?.name ?? "");
  return phrase("did.move", { from, to });
}

/** @param {string} id @param {string} classId */
export function moveExample(id, classId) {
  const example = exampleWithId(id);
  if (example && classWithId(classId) && example.classId !== classId)
    change(moveLabel(example, classId), [exampleRecord(classId, example.picture, id)]);
}

/** @param {string} id */
export const deleteExample = (id) =>
  changeAndNotify(phrase("did.deleteExample"), [[`example:${id}`, undefined]]);

/**
 * Makes a picture the query. `heldOut` is the id of the example that it is, to leave out of its
 * prototype. An example, or its first strokes, leaves the pad if that example is removed.
 * @param {Picture} picture @param {string} [heldOut]
 */
export function placeOnPad(picture, heldOut) {
  const origin = heldOut ?? allExamples().find((e) => beginsWith(e.picture, picture))?.id;
  return put([["pad", { picture, placed: true, heldOut, origin }]]);
}

/** Places a picture on the pad, and scrolls to it. @param {Picture} picture @param {string} [id] */
export function showOnPad(picture, id) {
  placeOnPad(picture, id);
  find(".paper").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

/** @type {<K extends keyof Settings>(name: K, value: Settings[K]) => void} */
export const setSetting = (name, value) => put([settingRecord(name, value)]);

/**
 * Makes a change that takes something away, and shows a notice with Undo.
 * @param {Phrase} label @param {Change[]} changes @param {NoticeOptions["actions"]} [moreActions]
 */
export function changeAndNotify(label, changes, moreActions) {
  change(label, changes);
  const actions = { [t("history.undo")]: undo, ...moreActions };
  notify("change", translate(label), { actions, seconds: moreActions ? 15 : 6 });
}
