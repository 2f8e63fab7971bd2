/**
 * The visitor's work in IndexedDB, as flat records; docs/formats.md describes them.
 * A change that an older release would misread needs a migration, and a sample in tests/samples.
 */

import { signal } from "../shell/dom.js";
import { MIGRATIONS } from "./migrations.js";

const NAME = "protonet";
const VERSION = MIGRATIONS.length + 1;
const STORE = "records";
/** How browsers report a connection that they have closed, as iOS does in a background tab. */
const CONNECTION_LOST = ["InvalidStateError", "UnknownError", "AbortError"];

/**
 * @typedef {[key: string, value: any]} Change A value of undefined deletes.
 * @typedef {Change[]} Changes
 */

/** Fires with the error when a write fails, and with null once all is stored again. */
export const troubled = signal();
/** Fires with the Changes that another tab has stored. */
export const changedElsewhere = signal();
/** Fires when the browser turns out to have deleted the database while the page was open. */
export const emptied = signal();

const tabs = new BroadcastChannel(NAME);
const unsaved = new Map();
let database = null;
let refusal = null;
let reopening = null;

/** @returns {Promise<Changes>} */
export async function readAll() {
  try {
    await open();
    return await transact("readonly", everything);
  } catch (error) {
    // What could not be read must not be written over.
    [database, refusal] = [null, error];
    return [];
  }
}

/**
 * Stores all of the changes or none, with those that failed earlier. Resolves to whether it worked.
 * @param {Changes} changes
 */
export async function write(changes) {
  for (const change of changes) unsaved.set(change[0], change);
  try {
    const batch = await transact("readwrite", (store) => {
      const latest = [...unsaved.values()];
      applyTo(store, latest);
      store.transaction.commit(); // now, in case the tab is closing
      return latest;
    });
    for (const change of batch) if (unsaved.get(change[0]) === change) unsaved.delete(change[0]);
    tabs.postMessage(batch.map(([key]) => key));
    troubled.fire(null);
    return true;
  } catch (error) {
    troubled.fire(error);
    return false;
  }
}

export async function erase() {
  if (database) await transact("readwrite", (store) => store.clear());
  tabs.postMessage("erased");
}

tabs.onmessage = async ({ data: keys }) => {
  if (keys === "erased") return location.reload();
  if (!database) return;
  const read = (store) =>
    Promise.all(keys.map(async (key) => [key, await outcome(store.get(key))]));
  try {
    const changes = await transact("readonly", read);
    changedElsewhere.fire(changes.filter(([key]) => !unsaved.has(key)));
  } catch (error) {
    troubled.fire(error);
  }
};

/** Resolves to whether the database had to be created. */
async function open() {
  const opening = indexedDB.open(NAME, VERSION);
  let created = false;
  opening.onupgradeneeded = async ({ oldVersion }) => {
    created = oldVersion === 0;
    if (created) return opening.result.createObjectStore(STORE);
    const store = opening.transaction.objectStore(STORE);
    try {
      for (const migrate of MIGRATIONS.slice(oldVersion - 1))
        applyTo(store, migrate(await everything(store)));
    } catch {
      store.transaction.abort(); // which leaves the old version whole, and fails the opening
    }
  };
  database = await outcome(opening);
  database.onversionchange = () => location.reload();
  return created;
}

/** Resolves to what `act` gives, once its transaction is complete. */
async function transact(mode, act) {
  if (!database) throw refusal;
  try {
    return await attempt(mode, act);
  } catch (error) {
    if (!CONNECTION_LOST.includes(error.name)) throw error;
    reopening ??= reopen().finally(() => (reopening = null));
    await reopening;
    return attempt(mode, act);
  }
}

async function reopen() {
  database.close();
  if (await open()) emptied.fire();
}

function attempt(mode, act) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, mode);
    transaction.onabort = () => reject(transaction.error ?? new Error());
    try {
      const result = Promise.resolve(act(transaction.objectStore(STORE)));
      result.catch(reject);
      transaction.oncomplete = () => resolve(result);
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}

async function everything(store) {
  const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(outcome));
  return keys.map((key, index) => [key, values[index]]);
}

function applyTo(store, changes) {
  for (const [key, value] of changes) {
    if (value === undefined) store.delete(key);
    else store.put(value, key);
  }
}

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
