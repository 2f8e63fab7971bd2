/** What a person can do to classes and examples. Each is one step of history. */

import { signal } from "../shell/dom.js";
import { complain, notify } from "../shell/notices.js";
import { checkLimit } from "../shell/server.js";
import { deferred, t, worded } from "../shell/text.js";
import { cancel, change, undo } from "./history.js";
import { beginsWith } from "./pictures.js";
import {
  allExamples,
  classWithId,
  exampleWithId,
  listed,
  namedClasses,
  nameKey,
  newId,
  nextOrder,
  put,
  recorded,
  work,
} from "./work.js";

/** @import {Change} from "./storage.js" */
/** @import {Class} from "./work.js" */

/** @type {(entry: Partial<Class>) => Change} */
export const classRecord = ({ id, name, style, builtIn, number, order = nextOrder() }) => [
  `class:${id}`,
  { name, style, order, ...(builtIn && { builtIn }), ...(number && { number }) },
];

/** @returns {Change} */
export const exampleRecord = (classId, picture, id = newId()) => [
  `example:${id}`,
  { classId, picture, order: nextOrder() },
];

/** The changes that remove every record of these kinds. */
export const removingAll = (...kinds) =>
  kinds.flatMap((kind) =>
    listed(kind).map(({ id }) => /** @type {Change} */ ([`${kind}:${id}`, undefined])),
  );

export const classNamed = (name, classes = work.classes) =>
  classes.find((entry) => nameKey(entry.name) === nameKey(name));

export function freeStyle(classes, wanted = null) {
  let style = wanted ?? 0;
  while (classes.some((entry) => entry.style === style)) style += 1;
  return style;
}

/** Shows a refusal, such as a limit, instead of throwing it. */
export const guarded =
  (action) =>
  async (...values) => {
    try {
      return await action(...values);
    } catch (error) {
      complain(error);
    }
  };

/** Fires with the id of a class that the person has just made, and will want to name. */
export const classAdded = signal();

const numberedClass = (number, style) => ({
  id: newId(),
  name: t("class.numbered", { number }),
  number,
  style,
});

function newClass() {
  checkLimit("PAGE_CLASSES", work.classes.length + 1, t("class.another"));
  let number = work.classes.length + 1;
  while (classNamed(t("class.numbered", { number }))) number += 1;
  return numberedClass(number, freeStyle(work.classes));
}

export const addClass = guarded(() => {
  const entry = newClass();
  change(deferred("did.addClass"), [classRecord(entry)]);
  classAdded.fire(entry.id);
});

/** Makes the query the first example of a new class. An example on the pad moves there. */
export const classFromPad = guarded(() => {
  if (!work.pad) return;
  const entry = newClass();
  change(deferred("did.addClass"), [classRecord(entry), ...filingPad(entry.id)]);
  classAdded.fire(entry.id);
});

export function startEmpty() {
  announce(deferred("did.empty"), [
    ...removingAll("class", "example"),
    ...[1, 2].map((number) => classRecord(numberedClass(number, number - 1))),
    ["pad", undefined],
    ["credit", undefined],
  ]);
}

/**
 * Starts one edit of a class's name. `type` follows the field, and the whole edit is one step.
 * While the field is empty, or passes through another class's name, the class keeps its old one.
 */
export function startRenaming(id) {
  const [original, run] = [classWithId(id), newId()];
  const records = recordsOf(original);
  /** @param {Partial<Class>} naming */
  const rename = ({ name, builtIn, number }) => {
    if (!classWithId(id) || classWithId(id).name === name) return;
    const renamed = records.map((entry) => classRecord({ ...entry, name, builtIn, number }));
    change(deferred("did.rename"), renamed, run);
  };
  const namesake = (name) =>
    classNamed(
      name,
      work.classes.filter((entry) => entry.id !== id),
    );
  const restore = () => {
    cancel(run);
    rename(original); // if another tab has made a step since, so that there was none to cancel
  };
  function type(text) {
    const name = text.trim();
    if (!name || name === original.name || namesake(name)) restore();
    else rename({ name });
  }
  function finish(text) {
    const [entry, kept] = [classWithId(id), namesake(text)];
    if (!entry || !kept) return;
    const moved = entry.examples.map((example) =>
      exampleRecord(kept.id, example.picture, example.id),
    );
    const label = deferred("did.mergeClasses", { name: kept.name });
    announce(label, [...moved, ...removingClass(entry)]);
  }
  return { type, finish, restore };
}

export function deleteClass(id) {
  const entry = classWithId(id);
  const examples = entry.examples.map((example) => [`example:${example.id}`, undefined]);
  const label = deferred("did.deleteClass", { name: entry.name });
  announce(label, [...removingClass(entry), ...examples]);
}

/** Records that have one name are shown as one class, so they are renamed and removed together. */
const recordsOf = ({ name }) =>
  namedClasses().filter((entry) => nameKey(entry.name) === nameKey(name));

const removingClass = (entry) => recordsOf(entry).map(({ id }) => [`class:${id}`, undefined]);

export const checkRoomFor = (count) =>
  checkLimit("PAGE_EXAMPLES", allExamples().length + count, t("example.more"));

export function addExamples(classId, pictures) {
  checkRoomFor(pictures.length);
  const added = pictures.map((picture) => exampleRecord(classId, picture));
  change(deferred("did.add", { count: pictures.length }), added);
}

export const filePad = guarded(async (classId) => {
  const { pad, upload } = work;
  const [example, entry] = [exampleWithId(pad?.heldOut), classWithId(classId)];
  if (upload) {
    put([["pad", undefined]]);
    // A file that cannot be read is reported where it was chosen.
    const picture = await upload.picture.catch(() => null);
    if (picture) addExamples(classId, [picture]);
  } else if (!pad) notify("hint", t("pad.nothing"), { seconds: 4 });
  else if (!example) change(deferred("did.add", { count: 1 }), filingPad(classId));
  else if (example.classId === classId) put([["pad", undefined]]);
  else {
    const names = { from: classWithId(example.classId).name, to: entry.name };
    announce(deferred("did.move", names), filingPad(classId));
  }
});

/**
 * The changes that take the pad's picture into a class.
 * @returns {Change[]}
 */
function filingPad(classId) {
  const { picture, heldOut, origin } = work.pad;
  const moved = exampleWithId(heldOut);
  if (!moved) checkRoomFor(1);
  // A student's query keeps its id, so that removing it from the room removes the example too.
  const isStudents = recorded(`arrival:${origin}`) && !exampleWithId(origin);
  const id = moved?.id ?? (isStudents ? origin : newId());
  return [exampleRecord(classId, picture, id), ["pad", undefined]];
}

export function moveExample(id, classId) {
  const [example, entry] = [exampleWithId(id), classWithId(classId)];
  if (!example || !entry || example.classId === classId) return;
  const names = { from: classWithId(example.classId).name, to: entry.name };
  change(deferred("did.move", names), [exampleRecord(classId, example.picture, id)]);
}

export const deleteExample = (id) =>
  announce(deferred("did.deleteExample"), [[`example:${id}`, undefined]]);

/**
 * Makes a picture the query. An example, or the first strokes of one, leaves the pad again if that
 * example is removed.
 * @param {import("./work.js").Picture} picture
 * @param {string} [heldOut] The id of the example that it is, to leave out of its prototype.
 */
export function placeOnPad(picture, heldOut) {
  const origin = heldOut ?? allExamples().find((e) => beginsWith(e.picture, picture))?.id;
  return put([["pad", { picture, placed: true, heldOut, origin }]]);
}

export const setSetting = (name, value) => put([[`setting:${name}`, value]]);

/** A change that takes something away says so, with the way back. */
export function announce(label, changes, moreActions = []) {
  change(label, changes);
  const actions = [[t("history.undo"), undo], ...moreActions];
  notify("change", worded(label), { actions, seconds: moreActions.length ? 15 : 6 });
}
