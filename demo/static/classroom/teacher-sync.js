/** Keeps the teacher's room open on the server, in whichever tab, and takes in its pictures. */

import { CacheMiss, call } from "../core/client.js";
import { find } from "../core/dom.js";
import { showError } from "../core/page/notices.js";
import { results, whenSettled } from "../core/results.js";
import { pause, signal } from "../core/signals.js";
import { classInfo, put, store, storeChanged } from "../core/store/store.js";
import { classesOf } from "../core/task.js";
import { classifyQueries } from "./challenge-verdicts.js";
import { arrivalChanges, blockedSenders, freeSlots, isOpen, room } from "./room.js";

const POLL_MILLISECONDS = 200;
const TIMEOUT_SECONDS = 15;
const MOST_ARRIVALS = 40; // in one reply

/** Fires when the number of students in the room changes. */
export const studentsCounted = signal();
export const studentsPresent = () => session?.present ?? 0;

/** @type {RoomSession | null} */
let session = null;
/**
 * The prototypes that students are classified by, with the task that they come from.
 * @type {{task: Task, prototypes: Reply<"prototypes">} | null}
 */
let classifier = null;

export function startTeacherSync() {
  poll((room) => {
    session ??= new RoomSession(room);
    return session.exchange(room);
  });
  poll(followPrototypes);
  poll(() => classifyQueries(showsScore));
  // Every window closes the room for itself. One that heard late of the closing may have opened
  // the room again, as it would after a restart of the server.
  storeChanged.listen(() => {
    if (session?.code === room()?.code) return;
    session?.close().catch(showError);
    session = null;
  });
}

const showsScore = () => find(".page").dataset.view === "teacher" && room()?.round === "challenge";

/** Repeats a step whenever a room is open. @param {(room: Room) => Promise<void>} step */
async function poll(step) {
  for (;;) {
    const current = room();
    try {
      // A tab that is a student in some room does not have the teacher's prototypes.
      if (current && isOpen() && !results.room) await step(current);
    } catch (error) {
      showError(error);
      await pause(25 * POLL_MILLISECONDS);
    }
    await pause(POLL_MILLISECONDS);
  }
}

/** This window's connection to one room on the server. */
class RoomSession {
  present = 0;
  /**
   * What the server knows of the board: nothing for certain, the board with this signature, or
   * that the room has closed.
   * @type {{state: "unpublished" | "closed"} | {state: "published", signature: string}}
   */
  #board = { state: "unpublished" };
  /**
   * The latest arrivals. A student's device deletes a picture once it is confirmed, so "unsaved"
   * ones are not confirmed, and no more are asked for, until a write to storage works.
   * @type {{state: "stored" | "unsaved", ids: string[]}}
   */
  #delivery = { state: "stored", ids: [] };
  /** @type {Promise<unknown> | undefined} */
  #inFlight;

  /** @param {Room} room */
  constructor({ code, secret }) {
    this.code = code;
    this.secret = secret;
  }

  /** Publishes the board if need be, confirms what is stored, and takes more. @param {Room} room */
  async exchange(room) {
    const { board, signature } = boardOf(room);
    const isPublished = this.#board.state === "published" && this.#board.signature === signature;
    const isStored = this.#delivery.state === "stored";
    const reply = await this.#host({
      secret: this.secret,
      board: isPublished ? null : board,
      stored: isStored ? this.#delivery.ids : [],
      wanted: isStored ? Math.min(MOST_ARRIVALS, freeSlots()) : 0,
    });
    if (!reply) return;
    this.#board = { state: "published", signature };
    if (reply.present !== this.present) {
      this.present = reply.present;
      studentsCounted.fire();
    }
    // A picture whose sender has just been blocked is not confirmed, so it stays on their device.
    const sent = reply.arrivals.filter(({ sender }) => !blockedSenders().includes(sender));
    const ids = isStored ? sent.map(({ id }) => id) : this.#delivery.ids;
    const saved = !ids.length || (await put(arrivalChanges(sent)));
    this.#delivery = { state: saved ? "stored" : "unsaved", ids };
  }

  /** Closes the room, after any request in flight, which could otherwise open it again. */
  async close() {
    this.#board = { state: "closed" };
    await Promise.allSettled([this.#inFlight]);
    await call("room/{code}/close", { secret: this.secret }, { code: this.code });
  }

  /**
   * Resolves to the reply, or to null if the server has lost the board or the room has closed.
   * @param {RequestTo<"room/{code}/host">} request
   */
  async #host(request) {
    const asked = call("room/{code}/host", request, { code: this.code, timeout: TIMEOUT_SECONDS });
    this.#inFlight = asked;
    try {
      const reply = await asked;
      return this.#board.state === "closed" ? null : reply;
    } catch (error) {
      if (this.#board.state === "published") this.#board = { state: "unpublished" };
      if (error instanceof CacheMiss) return null;
      throw error;
    }
  }
}

/** Returns the room's board, and a signature that changes with it. @param {Room} room */
function boardOf({ round, locked }) {
  const rules = { classes: store.classes.map(classInfo), round, locked, blocked: blockedSenders() };
  // It also changes every few seconds, in case another window published last and then closed.
  const period = Math.floor(performance.now() / 5000);
  const signature = JSON.stringify([rules, classifier?.task.key, period]);
  if (!classifier) return { signature, board: { ...rules, classifier } };
  const { task, prototypes } = classifier;
  const [{ encoder, settings }, classes] = [task, classesOf(task).map(classInfo)];
  return {
    signature,
    board: { ...rules, classifier: { ...prototypes, encoder, settings, classes } },
  };
}

async function followPrototypes() {
  if (!results.task) classifier = null;
  if (!results.task || results.task === classifier?.task) return;
  const options = { timeout: TIMEOUT_SECONDS };
  classifier = await whenSettled(
    async (task, request) => ({ task, prototypes: await call("prototypes", request, options) }),
    { map: false },
  );
}
