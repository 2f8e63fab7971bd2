/** The teacher's room as records beside the classes, and what a teacher can do to it. */

import {
  changeAndNotify,
  checkExampleLimit,
  exampleRecord,
  reportingErrors,
  deleteAll,
} from "../playground/actions.js";
import { change, changePermanently } from "../playground/history.js";
import {
  allExamples,
  classWithId,
  listRecords,
  newId,
  nextOrder,
  put,
  getRecord,
} from "../playground/work.js";
import { call } from "../shell/server.js";
import { setup } from "../shell/setup.js";
import { phrase } from "../shell/text.js";

/**
 * @typedef {object} Arrival It outlives its picture, so that one sent again is known.
 * @property {string} id Also the id of the example that it becomes.
 * @property {number} order
 * @property {string} sender
 * @property {string} classId
 * @property {"examples" | "challenge"} round
 * @property {import("../playground/work.js").Picture} [picture] While held, or in the challenge.
 * @property {boolean} [held]
 */

const OPEN_HOURS = 12;
/** The kinds of record that end with their room. */
const ROOM_RECORDS = ["arrival", "blocked"];

export const room = () => getRecord("room");
export const isOpen = () => room()?.until > Date.now();
export const setRoom = (fields) => room() && put([["room", { ...room(), ...fields }]]);
const closingTime = () => Date.now() + OPEN_HOURS * 3600_000;
export const reopenRoom = () => setRoom({ until: closingTime() });

/** @returns {Arrival[]} */
export const arrivals = () => listRecords("arrival");
/** The challenge's accepted pictures. */
export const queries = () => arrivals().filter(({ picture, held }) => picture && !held);
export const blockedSenders = () => listRecords("blocked").map(({ id }) => id);

export const openRoom = reportingErrors(async (withoutExamples) => {
  const secret = newId();
  const { code } = await call("room-code", { secret });
  if (room()) return; // another click, or another tab, was first
  if (withoutExamples && allExamples().length) {
    change(phrase("did.clearExamples"), [
      ...deleteAll("example"),
      ["pad", undefined],
      ["credit", undefined],
    ]);
  }
  const rules = { round: "examples", approve: true, locked: false };
  // Another tab may have taken in a picture just as the last room closed.
  put([...deleteAll(...ROOM_RECORDS), ["room", { secret, code, until: closingTime(), ...rules }]]);
});

/** Only the accepted examples outlast a room. Its other pictures leave the history too. */
export function closeRoom() {
  if (!room()) return;
  const { secret, code } = room();
  const erased = new Set(arrivals().map(({ id }) => id));
  for (const { id } of allExamples()) erased.delete(id);
  const isErased = ([key, value]) => erased.has(key === "pad" ? value?.origin : key.split(":")[1]);
  const isModeration = (inverse) => inverse.some(([key]) => ROOM_RECORDS.includes(key.split(":")[0]));
  /** @type {import("../playground/storage.js").Changes} */
  const pad = isErased(["pad", getRecord("pad")]) ? [["pad", undefined]] : [];
  changePermanently([["room", undefined], ...deleteAll(...ROOM_RECORDS), ...pad], (inverse) =>
    isModeration(inverse) ? [] : inverse.filter((entry) => !isErased(entry)),
  );
  reportingErrors(call)(`room/${code}/close`, { secret });
}

/** How many more pictures this browser will take from the server. */
export function freeSlots() {
  const all = arrivals();
  const { ROOM_PICTURES, HELD_PICTURES } = setup.limits;
  const held = all.filter((arrival) => arrival.held).length;
  return Math.max(0, Math.min(ROOM_PICTURES.most - all.length, HELD_PICTURES.most - held));
}

/** The changes that take in what is new. What cannot be accepted is held, never dropped. */
export function arrivalChanges(sent) {
  let free = setup.limits.PAGE_EXAMPLES.most - allExamples().length;
  return sent
    .filter(({ id }) => !getRecord(`arrival:${id}`))
    .flatMap((fields) => {
      const arrival = { ...fields, order: nextOrder() };
      const fits = classWithId(arrival.classId) && (arrival.round === "challenge" || free-- > 0);
      if (fits && !room().approve) return acceptChanges(arrival);
      return [arrivalRecord(arrival, { picture: arrival.picture, held: true })];
    });
}

export const accept = reportingErrors((chosen) => {
  // A menu may have stayed open while another window dealt with its picture.
  const held = chosen.filter(({ id }) => getRecord(`arrival:${id}`)?.held);
  checkExampleLimit(held.filter(({ round }) => round === "examples").length);
  if (held.length) change(phrase("did.accept", { count: held.length }), held.flatMap(acceptChanges));
});

export const remove = (chosen) =>
  changeAndNotify(phrase("did.remove", { count: chosen.length }), removalChanges(chosen));

/** Removes a sender's pictures and blocks them, as one step. Their unsent pictures wait. */
export const block = (sender, theirs) =>
  changeAndNotify(phrase("did.block", { count: theirs.length }), [
    ...removalChanges(theirs),
    [`blocked:${sender}`, { order: nextOrder() }],
  ]);

export const unblockAll = () => change(phrase("did.unblock"), deleteAll("blocked"));

export const resetScore = () =>
  changeAndNotify(
    phrase("did.resetScore"),
    queries().map((arrival) => arrivalRecord(arrival)),
  );

const removalChanges = (chosen) =>
  chosen.flatMap((arrival) => [arrivalRecord(arrival), [`example:${arrival.id}`, undefined]]);

const acceptChanges = (arrival) =>
  arrival.round === "challenge"
    ? [arrivalRecord(arrival, { picture: arrival.picture })]
    : [arrivalRecord(arrival), exampleRecord(arrival.classId, arrival.picture, arrival.id)];

const arrivalRecord = ({ id, sender, classId, round, order }, more = {}) => [
  `arrival:${id}`,
  { sender, classId, round, order, ...more },
];
