/** The teacher's room as records beside the classes, and what a teacher can do to it. */

import { call } from "../core/client.js";
import { reportingErrors, showError } from "../core/page/notices.js";
import { setup } from "../core/setup.js";
import {
  changeAndNotify,
  checkExampleLimit,
  deleteAll,
  exampleRecord,
} from "../core/store/actions.js";
import { change, changePermanently } from "../core/store/history.js";
import {
  allExamples,
  classWithId,
  deletion,
  getRecord,
  listRecords,
  newId,
  nextOrder,
  put,
} from "../core/store/store.js";
import { phrase } from "../core/text.js";

const OPEN_HOURS = 12;
/** The collections that end with their room. @type {(keyof Collections)[]} */
const ROOM_RECORDS = ["arrival", "blocked"];

export const room = () => getRecord("room");
export const isOpen = () => (room()?.until ?? 0) > Date.now();
/** @param {Partial<Room>} fields */
export const setRoom = (fields) => room() && put([["room", { ...room(), ...fields }]]);
const closingTime = () => Date.now() + OPEN_HOURS * 3600_000;
export const reopenRoom = () => setRoom({ until: closingTime() });

export const arrivals = () => listRecords("arrival");
/** Returns the challenge's accepted pictures. */
export const queries = () =>
  arrivals().flatMap(({ picture, ...rest }) =>
    picture && !rest.held ? [{ ...rest, picture }] : [],
  );
export const blockedSenders = () => listRecords("blocked").map(({ id }) => id);

/** @type {Action<[withoutExamples: boolean]>} */
export const openRoom = reportingErrors(async (withoutExamples) => {
  const secret = newId();
  const { code } = await call("room-code", { secret });
  if (room()) return; // another click, or another tab, was first
  if (withoutExamples && allExamples().length)
    change(phrase("did.clearExamples"), [
      ...deleteAll("example"),
      deletion("pad"),
      deletion("credit"),
    ]);
  /** @type {RoomRules} */
  const rules = { round: "examples", approve: true, locked: false };
  // Another tab may have taken in a picture just as the last room closed.
  put([...deleteAll(...ROOM_RECORDS), ["room", { secret, code, until: closingTime(), ...rules }]]);
});

/** Closes the room. Only the accepted examples remain; other pictures leave the history too. */
export function closeRoom() {
  const closing = room();
  if (!closing) return;
  const erased = new Set(arrivals().map(({ id }) => id));
  for (const { id } of allExamples()) erased.delete(id);
  /** @param {Change} change */
  const isErased = ([key, value]) => erased.has(key === "pad" ? value?.origin : key.split(":")[1]);
  /** @param {Change[]} inverse */
  const isModeration = (inverse) =>
    inverse.some(([key]) => ROOM_RECORDS.some((prefix) => key.startsWith(`${prefix}:`)));
  const pad = isErased(["pad", getRecord("pad")]) ? [deletion("pad")] : [];
  changePermanently([["room", undefined], ...deleteAll(...ROOM_RECORDS), ...pad], (inverse) =>
    isModeration(inverse) ? [] : inverse.filter((entry) => !isErased(entry)),
  );
  call("room/{code}/close", { secret: closing.secret }, { code: closing.code }).catch(showError);
}

/** Returns how many more pictures this browser will take from the server. */
export function freeSlots() {
  const all = arrivals();
  const { ROOM_PICTURES, HELD_PICTURES } = setup.limits;
  const held = all.filter((arrival) => arrival.held).length;
  return Math.max(0, Math.min(ROOM_PICTURES.most - all.length, HELD_PICTURES.most - held));
}

/**
 * Returns the changes that take in new arrivals. What cannot be accepted is held, never dropped.
 * @param {Reply<"room/{code}/host">["arrivals"]} sent
 */
export function arrivalChanges(sent) {
  let free = setup.limits.PAGE_EXAMPLES.most - allExamples().length;
  return sent
    .filter(({ id }) => !getRecord(`arrival:${id}`))
    .flatMap((fields) => {
      const arrival = { ...fields, order: nextOrder() };
      const fits = classWithId(arrival.classId) && (arrival.round === "challenge" || free-- > 0);
      if (fits && !room()?.approve) return acceptChanges(arrival);
      return [arrivalRecord(arrival, { picture: arrival.picture, held: true })];
    });
}

/** @type {Action<[PicturedArrival[]]>} */
export const accept = reportingErrors((chosen) => {
  // A menu may have stayed open while another window dealt with its picture.
  const held = chosen.filter(({ id }) => getRecord(`arrival:${id}`)?.held);
  checkExampleLimit(held.filter(({ round }) => round === "examples").length);
  if (held.length)
    change(phrase("did.accept", { count: held.length }), held.flatMap(acceptChanges));
});

/** @param {PicturedArrival[]} chosen */
export const remove = (chosen) =>
  changeAndNotify(phrase("did.remove", { count: chosen.length }), removalChanges(chosen));

/**
 * Removes a sender's pictures and blocks them, as one step. Their unsent pictures wait.
 * @param {string} sender @param {Arrival[]} theirs
 */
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

/** @param {Arrival[]} chosen */
const removalChanges = (chosen) =>
  chosen.flatMap((arrival) => [arrivalRecord(arrival), deletion(`example:${arrival.id}`)]);

/** @param {PicturedArrival} arrival */
const acceptChanges = (arrival) =>
  arrival.round === "challenge"
    ? [arrivalRecord(arrival, { picture: arrival.picture })]
    : [arrivalRecord(arrival), exampleRecord(arrival.classId, arrival.picture, arrival.id)];

/** @type {(arrival: Arrival, more?: Partial<Arrival>) => Change} */
const arrivalRecord = ({ id, sender, classId, round, order }, more = {}) => [
  `arrival:${id}`,
  { sender, classId, round, order, ...more },
];
