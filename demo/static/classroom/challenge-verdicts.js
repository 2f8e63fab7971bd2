/**
 * Both verdicts for each of the challenge's queries, by the examples as they are now.
 * Verdicts are not stored: each window asks for its own, and asks again when the examples change.
 */

import { results, whenSettled } from "../playground/insight.js";
import { toPayload } from "../playground/pictures.js";
import { usableExamples } from "../playground/task.js";
import { classWithId, previewPad, store } from "../playground/work.js";
import { signal } from "../shell/dom.js";
import { call, RequestError } from "../shell/server.js";
import { queries } from "./room.js";

const TIMEOUT_SECONDS = 15;

/** @type {Map<string, {basis: string, winners: Record<string, string>}>} By the query's id. */
const verdictsById = new Map();

/** Fires when a verdict is new, or has gone. */
export const verdictsChanged = signal();

/**
 * The id of each metric's class. A picture that the encoder refuses has none.
 * A tie joins its classes' ids, so it is right for none of them.
 */
export const winnersOf = ({ id }) => verdictsById.get(id)?.winners ?? {};
export const isDisputed = (query) => winnersOf(query).euclidean !== winnersOf(query).cosine;

/** The queries that count: those with verdicts, whose intended class still exists. */
export const scored = () =>
  queries().filter((query) => winnersOf(query).euclidean && classWithId(query.classId));

/** Everything that decides which class is nearest. */
function signatureOf({ settings: { encoder, normalise }, scored: examples }) {
  return JSON.stringify([encoder, normalise, examples.map(({ id, classId }) => [id, classId])]);
}

/** The queries that the present examples have not judged yet. */
export function pendingQueries() {
  const signature = signatureOf({ ...usableExamples(), settings: store.settings });
  return queries().filter(({ id }) => verdictsById.get(id)?.signature !== signature);
}

/** Brings the verdicts up to date, new queries first, for as long as they are `wanted()`. */
export async function classifyQueries(wanted) {
  const due = pendingQueries().sort(
    (a, b) => Number(verdictsById.has(a.id)) - Number(verdictsById.has(b.id)),
  );
  for (const { id, picture } of due) {
    if (!wanted() || !results.task) break;
    // Students are judged by every example, including one that is being tried on the pad.
    if (store.pad?.heldOut) previewPad();
    const judgement = await whenSettled((task, request) => decide(task, request, picture), {
      map: false,
    });
    if (judgement) verdictsById.set(id, judgement);
    verdictsChanged.fire();
  }
  if (!results.task && verdictsById.size) {
    verdictsById.clear();
    verdictsChanged.fire();
  }
}

async function decide(task, request, picture) {
  if (task.examples.length < task.scored.length) return null; // one is still left out
  const asked = call("decide", { ...request, picture: toPayload(picture) }, TIMEOUT_SECONDS);
  const { verdicts = {} } = await asked.catch((error) =>
    error instanceof RequestError ? {} : Promise.reject(error),
  );
  const named = ({ winner, tied }) =>
    (tied.length ? tied : [winner]).map((n) => task.classes[n].id);
  const winners = Object.entries(verdicts).map(([by, verdict]) => [by, named(verdict).join("=")]);
  return { signature: signatureOf(task), winners: Object.fromEntries(winners) };
}
