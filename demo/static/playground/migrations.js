/**
 * Brings stored work up to date. Each migration takes every record of one version, and gives the
 * changes that make the next version. A released migration is never edited.
 * @typedef {import("./storage.js").Changes} Changes
 */

/** @type {((records: Changes) => Changes)[]} */
export const MIGRATIONS = [
  (records) =>
    [keepMergedClasses, separateBlocked, dropRoomSteps, tracePad].flatMap((part) => part(records)),
];

const ofKind = (records, kind) =>
  records.filter(([key]) => key.startsWith(`${kind}:`)).sort(([, a], [, b]) => a.order - b.order);

/** Version 1 showed "A" and "a" as one class. They stay one by taking the name that was shown. */
function keepMergedClasses(records) {
  const shown = new Map();
  return ofKind(records, "class").map(([key, entry]) => {
    const folded = entry.name.trim().normalize("NFC").toUpperCase().toLowerCase();
    if (!shown.has(folded)) shown.set(folded, entry.name);
    return [key, { ...entry, name: shown.get(folded) }];
  });
}

/** Version 1 listed blocked senders inside the room's record. */
function separateBlocked(records) {
  const room = new Map(records).get("room");
  if (!room) return [];
  const { blocked, ...rest } = room;
  return [["room", rest], ...blocked.map((sender, order) => [`blocked:${sender}`, { order }])];
}

/** Version 1 could undo the opening or closing of a room, and so reach a closed room's pictures. */
function dropRoomSteps(records) {
  const steps = ofKind(records, "step");
  const touches = ([, step], pattern) => step.inverse.some(([key]) => pattern.test(key));
  const last = steps.findLastIndex((step) => touches(step, /^room$/));
  return steps
    .filter((step, index) => index <= last && touches(step, /^(room$|arrival:)/))
    .map(([key]) => [key, undefined]);
}

/** Version 1 did not record where the pad's picture came from, and kept it after its removal. */
function tracePad(records) {
  const byKey = new Map(records);
  const { heldOut, ...pad } = byKey.get("pad") ?? {};
  if (!heldOut) return [];
  if (byKey.has(`example:${heldOut}`)) return [["pad", { ...pad, heldOut, origin: heldOut }]];
  const isStudents = /^[0-9a-f]{16}-/.test(heldOut);
  return [["pad", isStudents ? { ...pad, origin: heldOut } : pad]];
}
