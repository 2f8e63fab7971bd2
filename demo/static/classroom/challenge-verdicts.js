/**
 * Both verdicts for each of the challenge's queries, by the examples as they are now.
 * Verdicts are not stored: each window asks for its own, and asks again when the examples change.
 */

import { call, RequestError } from "../core/client.js";
import { toPayload } from "../core/pictures.js";
import { results, whenSettled } from "../core/results.js";
import { signal } from "../core/signals.js";
import { classWithId, previewPad, store } from "../core/store/store.js";
import { usableExamples } from "../core/task.js";
import { queries } from "./room.js";

const TIMEOUT_SECONDS = 15;

/** @type {Map<string, {signature: string, winners: Partial<Record<Metric, string>>}>} */
const verdictsById = new Map();

/** Fires when a verdict is new, or has gone. */
export const verdictsChanged = signal();

/**
 * Returns the id of each metric's class. A picture that the encoder refuses has none. A tie joins
 * its classes' ids, so it is right for none of them.
 * @param {Arrival} query
 */
export const winnersOf = ({ id }) => verdictsById.get(id)?.winners ?? {};
/** @param {Arrival} query */
export const isDisputed = (query) => winnersOf(query).euclidean !== winnersOf(query).cosine;

/** Returns the queries that count: those with verdicts, whose intended class still exists. */
export const scored = () =>
  queries().filter((query) => winnersOf(query).euclidean && classWithId(query.classId));

/**
 * Returns a string of everything that decides which class is nearest.
 * @param {Pick<Task, "settings" | "scored">} task
 */
function signatureOf({ settings: { encoder, normalise }, scored: examples }) {
  return JSON.stringify([encoder, normalise, examples.map(({ id, classId }) => [id, classId])]);
}

/** Returns the queries that the present examples have not classified yet. */
export function pendingQueries() {
  const signature = signatureOf({ ...usableExamples(), settings: store.settings });
  return queries().filter(({ id }) => verdictsById.get(id)?.signature !== signature);
}

/**
 * Brings the verdicts up to date, new queries first, for as long as they are `wanted()`.
 * @param {() => boolean} wanted
 */
export async function classifyQueries(wanted) {
  const due = pendingQueries().sort(
    (a, b) => Number(verdictsById.has(a.id)) - Number(verdictsById.has(b.id)),
  );
  for (const { id, picture } of due) {
    if (!wanted() || !results.task) break;
    // Queries are classified by every example, so one that is being tried on the pad goes back.
    if (store.pad?.heldOut) previewPad();
    await whenSettled((task) => classify(task, id, picture), { map: false });
    verdictsChanged.fire();
  }
  if (!results.task && verdictsById.size) {
    verdictsById.clear();
    verdictsChanged.fire();
  }
}

/** @param {Task} task @param {string} id @param {Picture} picture */
async function classify(task, id, picture) {
  if (task.examples.length < task.scored.length) return; // one is still left out
  const request = { token: store.token, support: task.key, picture: toPayload(picture) };
  const reply = await call("decide", request, { timeout: TIMEOUT_SECONDS }).catch((error) => {
    if (!(error instanceof RequestError)) throw error;
  });
  const winners = Object.entries(reply?.verdicts ?? {}).map(([metric, { winner, tied }]) => {
    const labels = tied.length ? tied : [winner];
    return [metric, labels.map((label) => task.classes[label].id).join("=")];
  });
  verdictsById.set(id, { signature: signatureOf(task), winners: Object.fromEntries(winners) });
}
