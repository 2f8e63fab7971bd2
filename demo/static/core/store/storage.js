/**
 * The visitor's work in IndexedDB, as flat records; docs/formats.md describes them.
 * A change that an older release would misread needs a migration, and a sample in tests/samples.
 */

import { signal } from "../signals.js";
import { MIGRATIONS } from "./migrations.js";
import { store } from "./store.js";

const NAME = "protonet";
const VERSION = MIGRATIONS.length + 1;
const STORE = "records";
/** How browsers report a connection that they have closed, as iOS does in a background tab. */
const CONNECTION_LOST = ["InvalidStateError", "UnknownError", "AbortError"];

/**
 * Fires with the error when a write fails, and with null once all is stored.
 * @type {Signal<[error: unknown]>}
 */
export const writeFinished = signal();
/** Fires with the changes that another tab has stored. @type {Signal<[Change[]]>} */
export const changedElsewhere = signal();
/** Fires when the browser turns out to have deleted the database while the page was open. */
export const emptied = signal();

/** @typedef {<T>(mode: IDBTransactionMode, act: Act<T>) => Promise<Awaited<T>>} Transact */
/** @template T @typedef {(store: IDBObjectStore) => T} Act */

const tabs = new BroadcastChannel(NAME);
/** @type {Map<string, Change>} */
const unsaved = new Map();
/** @type {IDBDatabase | null} */
let database = null;
/** The error that kept the database from opening. @type {unknown} */
let openingError = null;
/** @type {Promise<void> | null} */
let reopening = null;

/** @returns {Promise<Change[]>} */
export async function readAll() {
  try {
    await open();
    return await transact("readonly", everything);
  } catch (error) {
    // What could not be read must not be written over.
    [database, openingError] = [null, error];
    return [];
  }
}

/**
 * Stores all of the changes or none, with any that failed earlier. Resolves to whether it worked.
 * @param {Change[]} changes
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
    writeFinished.fire(null);
    return true;
  } catch (error) {
    writeFinished.fire(error);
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
  /** @type {Act<Promise<Change[]>>} */
  const read = (store) =>
    Promise.all(
      keys.map(async (/** @type {string} */ key) => [key, await outcome(store.get(key))]),
    );
  try {
    const changes = await transact("readonly", read);
    changedElsewhere.fire(changes.filter(([key]) => !unsaved.has(key)));
  } catch (error) {
    writeFinished.fire(error);
  }
};

/** Resolves to whether the database had to be created. */
async function open() {
  const opening = indexedDB.open(NAME, VERSION);
  let created = false;
  opening.onupgradeneeded = async ({ oldVersion }) => {
    created = oldVersion === 0;
    if (created) return opening.result.createObjectStore(STORE);
    const store = /** @type {IDBTransaction} */ (opening.transaction).objectStore(STORE);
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

/**
 * Resolves to what `act` gives once its transaction is complete, reconnecting if need be.
 * @type {Transact}
 */
async function transact(mode, act) {
  try {
    return await attempt(mode, act);
  } catch (error) {
    if (!database || !(error instanceof Error && CONNECTION_LOST.includes(error.name))) throw error;
    reopening ??= reopen().finally(() => (reopening = null));
    await reopening;
    return attempt(mode, act);
  }
}

async function reopen() {
  database?.close();
  if (await open()) emptied.fire();
}

/** @type {Transact} */
function attempt(mode, act) {
  return new Promise((resolve, reject) => {
    if (!database) throw openingError;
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

/** @param {IDBObjectStore} store @returns {Promise<Change[]>} */
async function everything(store) {
  const [keys, values] = await Promise.all([outcome(store.getAllKeys()), outcome(store.getAll())]);
  return keys.map((key, index) => [String(key), values[index]]);
}

/** @param {IDBObjectStore} store @param {Change[]} changes */
function applyTo(store, changes) {
  for (const [key, value] of changes) {
    if (value === undefined) store.delete(key);
    else store.put(value, key);
  }
}

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
