/**
 * Both verdicts for each of the challenge's queries, by the examples as they are now.
 * Verdicts are not stored: each window asks for its own, and asks again when the examples change.
 */

import { insight, whenSettled } from "../playground/insight.js";
import { sendable } from "../playground/pictures.js";
import { usable } from "../playground/task.js";
import { classWithId, previewPad, work } from "../playground/work.js";
import { signal } from "../shell/dom.js";
import { call, Refused } from "../shell/server.js";
import { queries } from "./room.js";

const PATIENCE_SECONDS = 15;

/** @type {Map<string, {basis: string, winners: Record<string, string>}>} By the query's id. */
const judgements = new Map();

/** Fires when a verdict is new, or has gone. */
export const judged = signal();

/**
 * The id of each metric's class. A picture that the encoder refuses has none.
 * A tie joins its classes' ids, so it is right for none of them.
 */
export const winnersOf = ({ id }) => judgements.get(id)?.winners ?? {};
export const isSplit = (query) => winnersOf(query).euclidean !== winnersOf(query).cosine;

/** The queries that count: those with verdicts, whose intended class still exists. */
export const scored = () =>
  queries().filter((query) => winnersOf(query).euclidean && classWithId(query.classId));

/** Everything that decides which class is nearest. */
function basisOf({ settings: { encoder, normalise }, scored: examples }) {
  return JSON.stringify([encoder, normalise, examples.map(({ id, classId }) => [id, classId])]);
}

/** The queries that the present examples have not judged yet. */
export function unjudged() {
  const basis = basisOf({ ...usable(), settings: work.settings });
  return queries().filter(({ id }) => judgements.get(id)?.basis !== basis);
}

/** Brings the verdicts up to date, new queries first, for as long as they are `wanted()`. */
export async function judge(wanted) {
  const due = unjudged().sort(
    (a, b) => Number(judgements.has(a.id)) - Number(judgements.has(b.id)),
  );
  for (const { id, picture } of due) {
    if (!wanted() || !insight.task) break;
    // Students are judged by every example, including one that is being tried on the pad.
    if (work.pad?.heldOut) previewPad();
    const judgement = await whenSettled((task, request) => decide(task, request, picture), {
      map: false,
    });
    if (judgement) judgements.set(id, judgement);
    judged.fire();
  }
  if (!insight.task && judgements.size) {
    judgements.clear();
    judged.fire();
  }
}

async function decide(task, request, picture) {
  if (task.examples.length < task.scored.length) return null; // one is still left out
  const asked = call("decide", { ...request, picture: sendable(picture) }, PATIENCE_SECONDS);
  const { verdicts = {} } = await asked.catch((error) =>
    error instanceof Refused ? {} : Promise.reject(error),
  );
  const named = ({ winner, tied }) =>
    (tied.length ? tied : [winner]).map((n) => task.classes[n].id);
  const winners = Object.entries(verdicts).map(([by, verdict]) => [by, named(verdict).join("=")]);
  return { basis: basisOf(task), winners: Object.fromEntries(winners) };
}
