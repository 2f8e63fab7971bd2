/** What a person can do to classes and examples. Each is one step of history. */

import { signal } from "../shell/dom.js";
import { complain, notify } from "../shell/notices.js";
import { checkLimit } from "../shell/server.js";
import { t } from "../shell/text.js";
import { allExamples, change, classWithId, exampleWithId, listed, nameKey } from "./work.js";
import { newId, nextOrder, put, undo, work } from "./work.js";

export const classRecord = ({ id, name, style, order = nextOrder() }) => [
  `class:${id}`,
  { name, style, order },
];

export const exampleRecord = (classId, picture, id = newId()) => [
  `example:${id}`,
  { classId, picture, order: nextOrder() },
];

/** The changes that remove every class and example. */
export const removingAll = () =>
  ["class", "example"].flatMap((kind) =>
    listed(kind).map(({ id }) => [`${kind}:${id}`, undefined]),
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

function newClass() {
  checkLimit("PAGE_CLASSES", work.classes.length + 1, t("class.another"));
  let number = work.classes.length + 1;
  while (classNamed(t("class.numbered", { number }))) number += 1;
  return { id: newId(), name: t("class.numbered", { number }), style: freeStyle(work.classes) };
}

export const addClass = guarded(() => {
  const entry = newClass();
  change(t("did.addClass"), [classRecord(entry)]);
  classAdded.fire(entry.id);
});

/** Makes the query the first example of a new class. An example on the pad moves there. */
export const classFromPad = guarded(() => {
  if (!work.pad) return;
  const [entry, moved] = [newClass(), exampleWithId(work.pad.heldOut)];
  if (!moved) checkLimit("PAGE_EXAMPLES", allExamples().length + 1, t("example.more"));
  change(t("did.addClass"), [
    classRecord(entry),
    exampleRecord(entry.id, work.pad.picture, moved?.id),
    ["pad", undefined],
  ]);
  classAdded.fire(entry.id);
});

export function startEmpty() {
  const classes = [1, 2].map((number) =>
    classRecord({ id: newId(), name: t("class.numbered", { number }), style: number - 1 }),
  );
  announce(t("did.empty"), [
    ...removingAll(),
    ...classes,
    ["pad", undefined],
    ["credit", undefined],
  ]);
}

/** While `typing`, a name may only be passing through another class's. */
export function renameClass(id, name, typing) {
  const [entry, namesake] = [classWithId(id), classNamed(name)];
  if (!entry || !name.trim() || name.trim() === entry.name) return;
  if (!namesake || namesake.id === id) {
    change(t("did.rename"), [classRecord({ ...entry, name: name.trim() })], `rename ${id}`);
  } else if (!typing) {
    const moved = entry.examples.map((example) =>
      exampleRecord(namesake.id, example.picture, example.id),
    );
    announce(t("did.mergeClasses", { name: namesake.name }), [...moved, ...removingClass(entry)]);
  }
}

export function deleteClass(id) {
  const entry = classWithId(id);
  const examples = entry.examples.map((example) => [`example:${example.id}`, undefined]);
  announce(t("did.deleteClass", { name: entry.name }), [...removingClass(entry), ...examples]);
}

const removingClass = ({ name }) =>
  listed("class")
    .filter((entry) => nameKey(entry.name) === nameKey(name))
    .map((entry) => [`class:${entry.id}`, undefined]);

export function addExamples(classId, pictures, alsoChanging = []) {
  checkLimit("PAGE_EXAMPLES", allExamples().length + pictures.length, t("example.more"));
  const added = pictures.map((picture) => exampleRecord(classId, picture));
  change(t("did.add", { count: pictures.length }), [...added, ...alsoChanging]);
}

export const filePad = guarded((classId) => {
  if (!work.pad) return notify("hint", t("pad.nothing"), { seconds: 4 });
  const cleared = [["pad", undefined]];
  if (exampleWithId(work.pad.heldOut)) return moveExample(work.pad.heldOut, classId, cleared);
  addExamples(classId, [work.pad.picture], cleared);
});

export function moveExample(id, classId, alsoChanging = []) {
  const example = exampleWithId(id);
  if (!example) return;
  if (example.classId === classId) return put(alsoChanging);
  change(t("did.move"), [exampleRecord(classId, example.picture, id), ...alsoChanging]);
}

export const deleteExample = (id) =>
  announce(t("did.deleteExample"), [[`example:${id}`, undefined]]);

export const placeOnPad = (picture, heldOut) => put([["pad", { picture, placed: true, heldOut }]]);

export const setSetting = (name, value) => put([[`setting:${name}`, value]]);

/** A change that takes something away says so, with the way back. */
export function announce(label, changes, moreActions = []) {
  change(label, changes);
  const actions = [[t("history.undo"), undo], ...moreActions];
  notify("change", label, { actions, seconds: moreActions.length ? 15 : 6 });
}
