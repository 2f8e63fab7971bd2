/** Undo and Redo. A step is stored with the work, as the changes that would reverse it. */

import { changedElsewhere } from "./storage.js";
import {
  deletion,
  getRecord,
  listRecords,
  newId,
  nextOrder,
  put,
  store,
  storeChanged,
} from "./store.js";

const MOST_STEPS = 50;

/** What Redo can do, the next step last. @type {NonNullable<Store["nextStep"]>[]} */
let redoable = [];

/** @param {typeof redoable} steps */
function setRedoable(steps) {
  redoable = steps;
  store.nextStep = steps.at(-1);
}

// Redo would write over what another tab has done since, such as removing a picture.
changedElsewhere.listen((changes) => {
  const written = new Set(redoable.flatMap((step) => step.inverse.map(([key]) => key)));
  written.delete("pad");
  if (!written.size || !changes.some(([key]) => key.startsWith("step:") || written.has(key)))
    return;
  setRedoable([]);
  storeChanged.fire();
});

/**
 * Makes a change that can be undone. Consecutive ones with the same `run` are undone together.
 * @param {Phrase} label @param {Change[]} changes @param {string} [run]
 */
export function change(label, changes, run) {
  setRedoable([]);
  if (!run || store.lastStep?.run !== run) return record(label, changes, run);
  const { id, ...step } = store.lastStep;
  // For a record that the run has already changed, the earlier inverse is the one that counts.
  const inverse = [...new Map([...inverseOf(changes), ...step.inverse])];
  return put([...changes, [`step:${id}`, { ...step, label, inverse }]]);
}

export function undo() {
  const step = store.lastStep;
  if (!step) return;
  setRedoable([...redoable, { label: step.label, inverse: inverseOf(step.inverse) }]);
  reverse(step);
}

export function redo() {
  const step = store.nextStep;
  if (!step) return;
  setRedoable(redoable.slice(0, -1));
  record(step.label, step.inverse);
}

/** Takes back the latest step without a trace, if it belongs to `run`. @param {string} run */
export function cancel(run) {
  if (store.lastStep?.run === run) reverse(store.lastStep);
}

/**
 * Makes a change that is final. `edit` gives what remains of each earlier step's inverse, so that
 * no step brings back what this change removes.
 * @param {Change[]} changes @param {(inverse: Change[]) => Change[]} edit
 */
export function changePermanently(changes, edit) {
  /** @type {Change[]} */
  const steps = listRecords("step").map(({ id, ...step }) => {
    const inverse = edit(step.inverse);
    return [`step:${id}`, inverse.length ? { ...step, inverse } : undefined];
  });
  setRedoable([]);
  return put([...changes, ...steps]);
}

/** @param {Step & {id: string}} step */
const reverse = (step) => put([...step.inverse, deletion(`step:${step.id}`)]);

/** @param {Phrase} label @param {Change[]} changes @param {string} [run] */
function record(label, changes, run) {
  const step = { label, run, order: nextOrder(), inverse: inverseOf(changes) };
  const expired = listRecords("step").slice(0, 1 - MOST_STEPS);
  const deletions = expired.map(({ id }) => deletion(`step:${id}`));
  return put([...changes, ...deletions, [`step:${newId()}`, step]]);
}

/** @type {(changes: Change[]) => Change[]} */
const inverseOf = (changes) =>
  changes.map(([key]) => [key, getRecord(/** @type {keyof Records} */ (key))]);
