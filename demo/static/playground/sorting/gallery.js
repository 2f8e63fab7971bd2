/**
 * Keeps a pile of queries sorted under the current examples. It has one request in flight, and
 * waits whenever a verdict is on its way. While its dialog is closed, it only reads new files.
 */

import { call } from "../../core/client.js";
import { readPicture } from "../../core/files.js";
import { errorText, messageOf } from "../../core/page/notices.js";
import { onResults, results, resultsChanged, whenSettled } from "../../core/results.js";
import { pause, SingleFlight, signal } from "../../core/signals.js";
import { store } from "../../core/store/store.js";
import { classesOf, pictureKeys } from "../../core/task.js";
import { t, translate } from "../../core/text.js";

/** Four of the largest copies still fit in one request. */
const BATCH = 4;
/** In milliseconds: how often the gallery fills in, and the longest wait for other requests. */
const [REFRESH, PATIENCE] = [1500, 1000];
/** A server that loses the pictures this often in a row has no room for them. */
const MOST_LOSSES = 3;

/** @type {{pile?: Pile, sorted?: Sorted, problem?: string, shown: boolean}} */
export const gallery = { shown: false };
export const galleryChanged = signal();

const flight = new SingleFlight(keepUp, galleryChanged.fire);
onResults(() => [results.task, store.appearance], refresh);

export const isSorting = () => flight.busy;

/** Resolves once the gallery is up to date. */
export function refresh() {
  const finished = flight.request();
  galleryChanged.fire();
  return finished;
}

/** @param {Pile} [pile] */
export function setPile(pile) {
  Object.assign(gallery, { pile, sorted: undefined, problem: undefined });
  flight.restart();
  galleryChanged.fire();
}

/** Leaves the queries that are still to come unsorted. */
export function stop() {
  for (const query of waiting()) query.stopped = true;
  refresh();
}

export function resume() {
  for (const query of allQueries()) query.stopped = false;
  refresh();
}

export const allQueries = () => gallery.pile?.queries ?? [];

/** Returns why a query can have no verdict, if it cannot. @param {Query} query */
export const problemOf = ({ unreadable, refused }) =>
  unreadable ?? refused.get(results.task?.encoder ?? "");

/** @param {Query} query */
const isEmbedded = (query) => !query.stopped && query.embedded.has(results.task?.encoder ?? "");

/** Returns the queries that are yet to be read, or embedded under the encoder in use. */
export const waiting = () =>
  allQueries().filter((query) => !query.stopped && !isEmbedded(query) && !problemOf(query));

/** Resolves to a query's picture, as an example holds it. @param {Query} query */
export async function pictureOf({ read }) {
  const { copy = new Blob(), kind = "photo", thumbnail } = read ?? {};
  return { kind, thumbnail, data: await copy.text() };
}

/**
 * Describes queries to the server by their keys. A query is an example if it has that example's key,
 * which also holds for a correction made before a reload.
 * @param {Task} task @param {Query[]} queries
 */
export function describe(task, queries) {
  const byKey = new Map(task.scored.map((example) => [pictureKeys.get(example.picture), example]));
  const examples = queries.map(({ key }) => byKey.get(key));
  const pictures = queries.map(({ key = "", label }, n) => ({
    key,
    label,
    example: examples[n]?.label,
  }));
  return { examples, pictures, classes: classesOf(task).map(({ name }) => name) };
}

/** Notes what the server has lost. @param {Task} task @param {Query[]} queries @param {number[]} missing */
export function markMissing(task, queries, missing) {
  for (const index of missing) queries[index].embedded.delete(task.encoder);
}

async function keepUp() {
  gallery.problem = undefined;
  let [losses, due] = [0, performance.now() + REFRESH / 3];
  try {
    while (flight.state === "running" && gallery.pile) {
      await verdictsFirst();
      if (!results.task) {
        gallery.sorted = undefined;
        return;
      }
      const batch = waiting().slice(0, BATCH);
      if (!gallery.shown && batch.every((query) => query.key)) return;
      if (batch.length) await embed(batch, results.task.encoder);
      const whole = !waiting().length;
      if (!gallery.shown || (!whole && performance.now() < due)) continue;
      const began = performance.now();
      const complete = await sort();
      if (complete && whole && !waiting().length) return;
      if (!complete && ++losses === MOST_LOSSES) throw new Error(t("sort.serverFull"));
      // A large pile fills in less often, so that a tenth of the time at most goes on it.
      due = began + Math.max(REFRESH, 10 * (performance.now() - began));
    }
  } catch (error) {
    if (flight.state === "running") gallery.problem = errorText(error);
  }
}

/** A camera's verdicts never end, so the wait has a limit. */
async function verdictsFirst() {
  const until = performance.now() + PATIENCE;
  while (results.busy && performance.now() < until)
    await Promise.race([resultsChanged.next(), pause(PATIENCE)]);
}

/** @param {Query[]} batch @param {Settings["encoder"]} encoder */
async function embed(batch, encoder) {
  for (const query of batch.filter(({ read }) => !read)) {
    if (flight.state !== "running") return;
    await readFile(query);
    await verdictsFirst();
  }
  const readable = batch.filter(({ read }) => read);
  const pictures = (await Promise.all(readable.map(pictureOf))).map(({ data }) => ({ data }));
  const reply = await call("sort/embed", { token: store.token, encoder, pictures });
  for (const [n, { key, refused }] of reply.pictures.entries()) {
    const query = Object.assign(readable[n], { key });
    if (refused) query.refused.set(encoder, `${query.path}: ${translate(refused)}`);
    else query.embedded.add(encoder);
  }
  galleryChanged.fire();
}

/** @param {Query} query */
async function readFile(query) {
  try {
    const { kind, thumbnail, data = "" } = await readPicture(await query.original());
    query.read = { kind, thumbnail, copy: new Blob([data]) };
  } catch (error) {
    query.unreadable = messageOf(error);
  }
}

/** Sorts the queries that are ready. Resolves to whether the server still had them all. */
function sort() {
  /** @type {Parameters<typeof whenSettled<boolean>>[0]} */
  const ask = async (task, support) => {
    const [queries, whole] = [allQueries().filter(isEmbedded), !waiting().length];
    // While lost pictures are sent again, the gallery stays as it was.
    const before = gallery.sorted?.task.encoder === task.encoder ? gallery.sorted.queries : [];
    if (!whole && queries.length < before.length) return true;
    const { examples, ...request } = describe(task, queries);
    // A score on the first folders alone would mislead.
    if (!whole) for (const picture of request.pictures) picture.label = "";
    const reply = await call("sort", { ...support, ...request });
    if ("missing" in reply) markMissing(task, queries, reply.missing);
    else if (flight.state !== "cancelled")
      gallery.sorted = { ...reply, task, queries, examples, whole };
    galleryChanged.fire();
    return !("missing" in reply);
  };
  return whenSettled(ask, { map: false });
}
