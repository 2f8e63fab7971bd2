/** Keeps the server's answers in step with the work, with one question in flight. */

import { pause, signal } from "../shell/dom.js";
import { dismiss, notify, sentence } from "../shell/notices.js";
import { call, Forgotten } from "../shell/server.js";
import { t } from "../shell/text.js";
import { sendable } from "./pictures.js";
import { describe, heldOutIn, keys, numbered, PATIENCE_SECONDS } from "./task.js";
import { classWithId, padChanged, work, workChanged } from "./work.js";

export const insight = {
  /** @type {import("./task.js").Task | null} */
  task: null,
  /** `/map`'s reply, and its `task`. */
  map: null,
  /** `/decide`'s reply, and its `task`, `map` and `picture`. */
  answer: null,
  /** Why there is no task or no answer, when the work itself is in order. */
  problem: null,
  busy: true,
  /** A student's: its `classes`, and `decide(picture)`. */
  room: null,
};
export const insightChanged = signal();

let [positions, overtake, asked] = [new Map(), null, 0];
const stale = { task: true, answer: true, map: false };
const running = { task: false, answer: false, map: false };
let [signature, perplexity, mapAspect] = [null, null, () => 1];

/** A task's class, under the name that it has now. */
export const classAt = (task, label) => classWithId(task.classes[label].id) ?? task.classes[label];

export function startInsight(aspect) {
  mapAspect = aspect;
  workChanged.listen(review);
  padChanged.listen((before) => {
    stale.answer ||= before?.picture !== work.pad?.picture;
    // An answer that is still on its way must not bring back a picture that has left the pad.
    if (!work.pad) [insight.answer, asked] = [null, asked + 1];
    if (before?.heldOut === work.pad?.heldOut) followAnswer();
    else review();
  });
  review();
}

export function refreshMap() {
  stale.map = true;
  followMap();
}

export function refreshAll() {
  stale.task = true;
  followAnswer();
}

export function refreshAnswer() {
  stale.answer = true;
  followAnswer();
}

/** When the pen lifts, the finished drawing does not wait behind an answer for part of it. */
export const hurry = () => stale.answer && overtake?.();

/** A student's verdicts come from the room, in place of this browser's classes. */
export function judgeBy(room) {
  Object.assign(insight, { room, task: null, map: null, answer: null });
  refreshAll();
}

/** Runs `act` on an up-to-date task and map, sending them again if the server has lost them. */
export async function whenSettled(act, { map = true } = {}) {
  for (;;) {
    while (running.task || (map && (running.answer || running.map))) await pause(30);
    if (!insight.task) throw new Error(insight.problem ?? t("hint.classes"));
    try {
      return await act(insight.task, { token: work.token, support: insight.task.key });
    } catch (error) {
      if (!(error instanceof Forgotten)) throw error;
      refreshAll();
    }
  }
}

function review() {
  const { perplexity: wanted, ...settings } = work.settings;
  const all = numbered(work.classes);
  const examples = all.scored.map((example) => [example.id, example.classId]);
  const now = JSON.stringify([work.token, settings, heldOutIn(all, work.pad?.heldOut), examples]);
  stale.task ||= now !== signature;
  if (wanted !== perplexity && !stale.task) queueMicrotask(refreshMap);
  [signature, perplexity] = [now, wanted];
  followAnswer();
}

function publish() {
  const awaitsPoint = running.map && insight.answer !== null && !insight.answer.point;
  insight.busy = running.answer || awaitsPoint;
  insightChanged.fire();
}

async function followAnswer() {
  if (running.answer) return publish();
  running.answer = true;
  while (stale.task || stale.answer) {
    const step = stale.task ? updateTask : updateAnswer;
    try {
      const finished = step();
      publish();
      const overtaken = new Promise(
        (resolve) => (overtake = step === updateAnswer ? resolve : null),
      );
      await Promise.race([finished, overtaken]);
    } catch (error) {
      if (error instanceof Forgotten) stale.task = true;
      else Object.assign(insight, { problem: sentence(error), answer: null });
    }
  }
  running.answer = false;
  publish();
}

async function updateTask() {
  Object.assign(stale, { task: false, answer: true });
  insight.problem = null;
  let task = null;
  running.task = true;
  try {
    task = await describe(() => !stale.task && !insight.room);
  } finally {
    running.task = false;
    dismiss("preparing");
    if (!stale.task) insight.task = task;
    if (!insight.task) Object.assign(insight, { map: null, answer: null });
  }
  if (!stale.task) refreshMap();
}

async function updateAnswer() {
  stale.answer = false;
  const { task, room } = insight;
  if (task || room) insight.problem = null;
  if (!(task || room) || !work.pad) return;
  const [{ picture }, turn] = [work.pad, ++asked];
  const wanted = () => work.pad && insight.room === room && turn === asked;
  if (room) {
    const reply = await room.decide(picture);
    if (wanted()) insight.answer = reply && { ...reply, picture };
    return;
  }
  const map = insight.map?.task === task ? insight.map : null;
  const request = {
    token: work.token,
    support: task.key,
    map: map?.key,
    picture: sendable(picture),
  };
  const reply = await call("decide", request, PATIENCE_SECONDS);
  keys.set(picture, reply.key); // so that filing it under a class sends nothing again
  if (wanted()) insight.answer = { ...reply, task, map, picture };
}

/** Each map starts from the last one's positions. No verdict waits for it. */
async function followMap() {
  if (running.map) return;
  running.map = true;
  while (stale.map && insight.task) {
    stale.map = false;
    const map = await lay(insight.task);
    // Even if the task has moved on: while a class sends pictures, it always has.
    if (map && insight.task) {
      insight.map = map;
      positions = new Map(map.task.examples.map(({ id }, index) => [id, map.examples[index]]));
    }
    refreshAnswer();
  }
  running.map = false;
  publish();
}

async function lay(task) {
  const previous = task.examples.map(({ id }) => positions.get(id) ?? null);
  const aspect = Math.min(5, Math.max(0.3, mapAspect() || 1));
  const request = { token: work.token, support: task.key, perplexity, aspect, previous };
  try {
    return { ...(await call("map", request)), task, aspect };
  } catch (error) {
    if (error instanceof Forgotten) refreshAll();
    else notify("problem", sentence(error), { tone: "problem" });
    return null;
  }
}
