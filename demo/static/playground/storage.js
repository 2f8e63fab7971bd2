/**
 * The visitor's work in IndexedDB, as flat records; docs/formats.md describes them.
 * A change that an older release would misread needs a new VERSION, a migration in
 * `onupgradeneeded`, and a sample in tests/samples.
 */

import { signal } from "../shell/dom.js";

const NAME = "protonet";
const VERSION = 1;
const STORE = "records";

/** @typedef {[key: string, value: any][]} Changes A value of undefined deletes. */

/** Fires with the error when a write fails, and with null once all is stored again. */
export const troubled = signal();
/** Fires with the Changes that another tab has stored. */
export const changedElsewhere = signal();

const tabs = new BroadcastChannel(NAME);
const unsaved = new Map();
let database = null;
let refusal = null;

export async function readAll() {
  try {
    const opening = indexedDB.open(NAME, VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = await outcome(opening);
    database.onversionchange = () => location.reload();
    const store = database.transaction(STORE).objectStore(STORE);
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(outcome));
    return keys.map((key, index) => [key, values[index]]);
  } catch (error) {
    // What could not be read must not be written over.
    [database, refusal] = [null, error];
    return [];
  }
}

/** All of the changes or none, with those that failed earlier. Resolves to whether it worked. */
export async function write(changes) {
  for (const change of changes) unsaved.set(change[0], change);
  const batch = [...unsaved.values()];
  try {
    if (!database) throw refusal;
    await transact((store) => {
      for (const [key, value] of batch) {
        if (value === undefined) store.delete(key);
        else store.put(value, key);
      }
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
  if (database) await transact((store) => store.clear());
  tabs.postMessage("erased");
}

tabs.onmessage = async ({ data: keys }) => {
  if (keys === "erased") return location.reload();
  if (!database) return;
  const store = database.transaction(STORE).objectStore(STORE);
  const changes = await Promise.all(keys.map(async (key) => [key, await outcome(store.get(key))]));
  changedElsewhere.fire(changes.filter(([key]) => !unsaved.has(key)));
};

function transact(act) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, "readwrite");
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error());
    try {
      act(transaction.objectStore(STORE));
      transaction.commit(); // now, in case the tab is closing
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
