/** Keeps the teacher's room open on the server, in whichever tab, and takes in its pictures. */

import { reportingErrors } from "../playground/actions.js";
import { classAt, results, whenSettled } from "../playground/insight.js";
import { put, store, storeChanged } from "../playground/work.js";
import { find, pause, signal } from "../shell/dom.js";
import { showError } from "../shell/notices.js";
import { call, CacheMiss } from "../shell/server.js";
import { classifyQueries } from "./judging.js";
import { blockedSenders, isOpen, arrivalChanges, room, freeSlots } from "./room.js";

const POLL_MILLISECONDS = 200; // milliseconds
const TIMEOUT_SECONDS = 15;
const CONCURRENT_UPLOADS = 40;

/** Fires with a room's code, and the number of students who are there. */
export const studentsCounted = signal();

let [classifier, published, unconfirmed, storing] = [null, null, [], true];
/** The room that this window has been keeping open, and its latest request to do so. */
let hosted = null;

export function startTeacherSync() {
  for (const step of [relay, followPrototypes, () => classifyQueries(showsScore)]) repeat(step);
  storeChanged.listen(reportingErrors(stopHosting));
}

/**
 * Every window closes the room for itself. One that heard late of the closing may have opened the
 * room again, as it would after a restart of the server.
 */
async function stopHosting() {
  if (!hosted || hosted.code === room()?.code) return;
  const { code, secret, asked } = hosted;
  hosted = null;
  await Promise.allSettled([asked]);
  await call(`room/${code}/close`, { secret });
}

const showsScore = () => find(".page").dataset.view === "teacher" && room()?.round === "challenge";

async function repeat(step) {
  for (;;) {
    try {
      // A tab that is a student in some room does not have the teacher's prototypes.
      if (isOpen() && !results.room) await step();
    } catch (error) {
      showError(error);
      await pause(25 * POLL_MILLISECONDS);
    }
    await pause(POLL_MILLISECONDS);
  }
}

const named = ({ id, name, style }) => ({ id, name, style });

async function relay() {
  const [{ secret, code, round, locked }, blocked] = [room(), blockedSenders()];
  const board = { classes: store.classes.map(named), round, locked, blocked, classifier: null };
  // Also every few seconds, in case another of the teacher's tabs published last, and closed.
  const period = Math.floor(performance.now() / 5000);
  const signature = JSON.stringify([code, board, classifier?.task.key, period]);
  if (classifier) {
    const { task, ...rest } = classifier;
    board.classifier = { ...rest, classes: task.classes.map((_, n) => named(classAt(task, n))) };
  }
  const request = {
    secret,
    board: signature === published ? null : board,
    // A student's device lets go of a picture once it hears this, so it must be true.
    stored: storing ? unconfirmed : [],
    wanted: storing ? Math.min(CONCURRENT_UPLOADS, freeSlots()) : 0,
  };
  hosted = { code, secret, asked: call(`room/${code}/host`, request, TIMEOUT_SECONDS) };
  let reply;
  try {
    reply = await hosted.asked;
  } catch (error) {
    published = null;
    if (error instanceof CacheMiss) return;
    throw error;
  }
  published = signature;
  if (room()?.code !== code) return;
  studentsCounted.fire(code, reply.present);
  // A picture whose sender has just been blocked is not confirmed, so it stays on their device.
  const sent = reply.arrivals.filter(({ sender }) => !blockedSenders().includes(sender));
  if (storing) unconfirmed = sent.map(({ id }) => id);
  if (unconfirmed.length) storing = await put(arrivalChanges(sent));
}

async function followPrototypes() {
  const { task } = results;
  if (!task) classifier = null;
  if (!task || task === classifier?.task) return;
  classifier = await whenSettled(
    async (settled, request) => ({
      ...(await call("prototypes", request, TIMEOUT_SECONDS)),
      task: settled,
      encoder: settled.encoder,
      settings: settled.settings,
    }),
    { map: false },
  );
}
