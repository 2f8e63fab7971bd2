/** Undo and Redo. A step is stored with the work, as the changes that would reverse it. */

import { changedElsewhere } from "./storage.js";
import { listed, newId, nextOrder, put, recorded, work, workChanged } from "./work.js";

/**
 * @typedef {import("./storage.js").Changes} Changes
 * @typedef {import("../shell/text.js").Deferred | string} Label
 */

const MOST_STEPS = 50;

/** @type {{label: Label, changes: Changes}[]} */
let redoable = [];

function setRedoable(steps) {
  redoable = steps;
  work.nextStep = steps.at(-1);
}

// Redo would write over what another tab has done since, such as removing a picture.
changedElsewhere.listen((changes) => {
  const written = new Set(redoable.flatMap((step) => step.changes.map(([key]) => key)));
  written.delete("pad");
  if (!written.size || !changes.some(([key]) => key.startsWith("step:") || written.has(key)))
    return;
  setRedoable([]);
  workChanged.fire();
});

/**
 * Makes a change that can be undone. Consecutive ones with the same `run` are undone together.
 * @param {Label} label
 * @param {Changes} changes
 * @param {string} [run]
 */
export function change(label, changes, run) {
  setRedoable([]);
  return run && work.lastStep?.run === run ? put(changes) : record(label, changes, run);
}

export function undo() {
  const step = work.lastStep;
  if (!step) return;
  setRedoable([...redoable, { label: step.label, changes: inverseOf(step.inverse) }]);
  reverse(step);
}

export function redo() {
  const step = work.nextStep;
  if (!step) return;
  setRedoable(redoable.slice(0, -1));
  record(step.label, step.changes);
}

/** Takes back the latest step without a trace, if it belongs to `run`. */
export function cancel(run) {
  if (work.lastStep?.run === run) reverse(work.lastStep);
}

/**
 * Makes a change that is final. `edit` gives what remains of each earlier step's inverse, so that
 * no step brings back what this change removes.
 * @param {Changes} changes
 * @param {(inverse: Changes) => Changes} edit
 */
export function changeForGood(changes, edit) {
  const steps = listed("step").map(({ id, ...step }) => {
    const inverse = edit(step.inverse);
    return [`step:${id}`, inverse.length ? { ...step, inverse } : undefined];
  });
  setRedoable([]);
  return put([...changes, ...steps]);
}

const reverse = (step) => put([...step.inverse, [`step:${step.id}`, undefined]]);

function record(label, changes, run) {
  const step = { label, run, order: nextOrder(), inverse: inverseOf(changes) };
  const expired = listed("step")
    .slice(0, 1 - MOST_STEPS)
    .map(({ id }) => [`step:${id}`, undefined]);
  return put([...changes, ...expired, [`step:${newId()}`, step]]);
}

const inverseOf = (changes) => changes.map(([key]) => [key, recorded(key)]);
