/** Keeps the teacher's room open on the server, in whichever tab, and takes in its pictures. */

import { classAt, insight, whenSettled } from "../playground/insight.js";
import { sendable } from "../playground/pictures.js";
import { previewPad, put, recorded, work } from "../playground/work.js";
import { pause, signal } from "../shell/dom.js";
import { complain } from "../shell/notices.js";
import { call, Forgotten } from "../shell/server.js";
import { arrivals, isOpen, isQuery, receiving, recordVerdicts, room, space } from "./room.js";

const BEAT = 200; // milliseconds
const PATIENCE_SECONDS = 15;
const AT_ONCE = 40;

/** Fires with the number of students who are there. */
export const counted = signal();

let [classifier, published, unconfirmed, storing] = [null, null, [], true];

export function startHosting() {
  for (const step of [relay, followPrototypes, judge]) repeat(step);
}

async function repeat(step) {
  for (;;) {
    try {
      // A tab that is a student in some room does not have the teacher's prototypes.
      if (isOpen() && !insight.room) await step();
    } catch (error) {
      complain(error);
      await pause(25 * BEAT);
    }
    await pause(BEAT);
  }
}

const named = ({ id, name, style }) => ({ id, name, style });

async function relay() {
  const { secret, code, round, locked, blocked } = room();
  const board = { classes: work.classes.map(named), round, locked, blocked, classifier: null };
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
    wanted: storing ? Math.min(AT_ONCE, space()) : 0,
  };
  let reply;
  try {
    reply = await call(`room/${code}/host`, request, PATIENCE_SECONDS);
  } catch (error) {
    published = null;
    if (error instanceof Forgotten) return;
    throw error;
  }
  published = signature;
  if (room()?.code !== code) return void call(`room/${code}/close`, { secret });
  counted.fire(reply.present);
  if (storing) unconfirmed = reply.arrivals.map(({ id }) => id);
  if (unconfirmed.length) storing = await put(receiving(reply.arrivals));
}

async function followPrototypes() {
  const { task } = insight;
  if (!task) classifier = null;
  if (!task || task === classifier?.task) return;
  classifier = await whenSettled(
    async (settled, request) => ({
      ...(await call("prototypes", request, PATIENCE_SECONDS)),
      task: settled,
      encoder: settled.encoder,
      settings: settled.settings,
    }),
    { map: false },
  );
}

async function judge() {
  for (const arrival of arrivals().filter((entry) => isQuery(entry) && !entry.verdicts)) {
    if (!insight.task) return;
    // Students are judged by every example, including one that is being tried on the pad.
    if (work.pad?.heldOut) previewPad();
    const picture = sendable(arrival.picture);
    const verdicts = await whenSettled(
      async (task, request) => {
        const reply = await call("decide", { ...request, picture }, PATIENCE_SECONDS).catch(
          (error) => (error instanceof Forgotten ? Promise.reject(error) : { verdicts: {} }),
        );
        const said = Object.entries(reply.verdicts);
        return Object.fromEntries(said.map(([by, { winner }]) => [by, task.classes[winner].id]));
      },
      { map: false },
    );
    // A picture that the encoder refuses has no verdicts, and does not count.
    if (isQuery(recorded(`arrival:${arrival.id}`) ?? {})) recordVerdicts(arrival, verdicts);
  }
}
