/** The teacher's room as records beside the classes, and what a teacher can do to it. */

import { announce, exampleRecord, guarded } from "../playground/actions.js";
import { allExamples, change, classWithId, listed, newId, nextOrder } from "../playground/work.js";
import { put, recorded } from "../playground/work.js";
import { call, checkLimit } from "../shell/server.js";
import { setup } from "../shell/setup.js";
import { t } from "../shell/text.js";

/**
 * @typedef {object} Arrival It outlives its picture, so that one sent again is known.
 * @property {string} id Also the id of the example that it becomes.
 * @property {string} sender
 * @property {string} classId
 * @property {"examples" | "challenge"} round
 * @property {import("../playground/work.js").Picture} [picture] While held, or in the challenge.
 * @property {boolean} [held]
 * @property {Record<string, string>} [verdicts] The id of each metric's class.
 */

const OPEN_HOURS = 12;

export const room = () => recorded("room");
export const isOpen = () => room()?.until > Date.now();
export const setRoom = (fields) => put([["room", { ...room(), ...fields }]]);
const closingTime = () => Date.now() + OPEN_HOURS * 3600_000;
export const reopenRoom = () => setRoom({ until: closingTime() });

/** @returns {Arrival[]} */
export const arrivals = () => listed("arrival");
export const isQuery = ({ picture, held }) => Boolean(picture) && !held;
export const isSplit = ({ verdicts }) => verdicts?.euclidean !== verdicts?.cosine;

export const openRoom = guarded(async (withoutExamples) => {
  const secret = newId();
  const { code } = await call("room-code", { secret });
  if (room()) return; // another click, or another tab, was first
  if (withoutExamples && allExamples().length) {
    const examples = allExamples().map(({ id }) => [`example:${id}`, undefined]);
    change(t("did.clearExamples"), [...examples, ["pad", undefined], ["credit", undefined]]);
  }
  const rules = { round: "examples", approve: true, locked: false, blocked: [] };
  // A step of its own, or Undo would bring the last room back over this one.
  change(t("did.openRoom"), [["room", { secret, code, until: closingTime(), ...rules }]]);
});

export function closeRoom() {
  const { secret, code } = room();
  const records = arrivals().map(({ id }) => [`arrival:${id}`, undefined]);
  announce(t("did.closeRoom"), [["room", undefined], ...records]);
  guarded(call)(`room/${code}/close`, { secret });
}

/** How many more pictures this browser will take from the server. */
export function space() {
  const all = arrivals();
  const { ROOM_PICTURES, HELD_PICTURES } = setup.limits;
  const held = all.filter((arrival) => arrival.held).length;
  return Math.max(0, Math.min(ROOM_PICTURES.most - all.length, HELD_PICTURES.most - held));
}

/** The changes that take in what is new. What cannot be accepted is held, never dropped. */
export function receiving(sent) {
  const { approve, blocked } = room();
  let free = setup.limits.PAGE_EXAMPLES.most - allExamples().length;
  return sent
    .filter(({ id }) => !recorded(`arrival:${id}`))
    .flatMap((fields) => {
      const arrival = { ...fields, order: nextOrder() };
      if (blocked.includes(arrival.sender)) return [bare(arrival)];
      const fits = classWithId(arrival.classId) && (arrival.round === "challenge" || free-- > 0);
      if (fits && !approve) return accepting(arrival);
      return [bare(arrival, { picture: arrival.picture, held: true })];
    });
}

export const accept = guarded((chosen) => {
  const examples = chosen.filter(({ round }) => round === "examples").length;
  checkLimit("PAGE_EXAMPLES", allExamples().length + examples, t("example.more"));
  change(t("did.accept", { count: chosen.length }), chosen.flatMap(accepting));
});

export const remove = (chosen) =>
  announce(
    t("did.remove", { count: chosen.length }),
    chosen.flatMap((arrival) => [bare(arrival), [`example:${arrival.id}`, undefined]]),
  );

export const recordVerdicts = (arrival, verdicts) =>
  put([bare(arrival, { picture: arrival.picture, verdicts })]);

const accepting = (arrival) =>
  arrival.round === "challenge"
    ? [bare(arrival, { picture: arrival.picture })]
    : [bare(arrival), exampleRecord(arrival.classId, arrival.picture, arrival.id)];

const bare = ({ id, sender, classId, round, order }, more = {}) => [
  `arrival:${id}`,
  { sender, classId, round, order, ...more },
];
