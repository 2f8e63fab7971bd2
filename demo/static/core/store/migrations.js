/**
 * Brings stored work up to date. Each migration takes every record of one version, and gives the
 * changes that make the next version. A released migration is never edited.
 * @typedef {(records: Change[]) => Change[]} Migration
 */

/** @type {Migration[]} */
export const MIGRATIONS = [
  (records) =>
    [keepMergedClasses, separateBlocked, dropRoomSteps, tracePad].flatMap((part) => part(records)),
];

/** @param {Change[]} records @param {string} prefix */
const withPrefix = (records, prefix) =>
  records.filter(([key]) => key.startsWith(`${prefix}:`)).sort(([, a], [, b]) => a.order - b.order);

/** Version 1 showed "A" and "a" as one class. Both take the name shown. @type {Migration} */
function keepMergedClasses(records) {
  const shown = new Map();
  return withPrefix(records, "class").map(([key, entry]) => {
    const folded = entry.name.trim().normalize("NFC").toUpperCase().toLowerCase();
    if (!shown.has(folded)) shown.set(folded, entry.name);
    return [key, { ...entry, name: shown.get(folded) }];
  });
}

/** Version 1 listed blocked senders inside the room's record. @type {Migration} */
function separateBlocked(records) {
  const room = new Map(records).get("room");
  if (!room) return [];
  /** @type {{blocked: string[]}} */
  const { blocked, ...rest } = room;
  /** @type {Change[]} */
  const senders = blocked.map((sender, order) => [`blocked:${sender}`, { order }]);
  return [["room", rest], ...senders];
}

/**
 * Version 1 could undo the opening or closing of a room, and so reach a closed room's pictures.
 * @type {Migration}
 */
function dropRoomSteps(records) {
  const steps = withPrefix(records, "step");
  /** @type {(record: [string, Step], pattern: RegExp) => boolean} */
  const touches = ([, step], pattern) => step.inverse.some(([key]) => pattern.test(key));
  const last = steps.findLastIndex((step) => touches(step, /^room$/));
  return steps
    .filter((step, index) => index <= last && touches(step, /^(room$|arrival:)/))
    .map(([key]) => [key, undefined]);
}

/**
 * Version 1 did not record where the pad's picture came from, and kept it after its removal.
 * @type {Migration}
 */
function tracePad(records) {
  const byKey = new Map(records);
  const { heldOut, ...pad } = byKey.get("pad") ?? {};
  if (!heldOut) return [];
  if (byKey.has(`example:${heldOut}`)) return [["pad", { ...pad, heldOut, origin: heldOut }]];
  const isStudents = /^[0-9a-f]{16}-/.test(heldOut);
  return [["pad", isStudents ? { ...pad, origin: heldOut } : pad]];
}
