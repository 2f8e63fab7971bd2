/** Keeps the server's answers in step with the work, with one question in flight. */

import { pause, signal } from "../shell/dom.js";
import { dismiss, notify, sentence } from "../shell/notices.js";
import { call, Forgotten } from "../shell/server.js";
import { localMessage, t } from "../shell/text.js";
import { sendable } from "./pictures.js";
import { classWithId, padChanged, work, workChanged } from "./work.js";

/**
 * @typedef {object} Task The support set, as the server holds it.
 * @property {string} key
 * @property {string} encoder
 * @property {object} settings
 * @property {import("./work.js").Class[]} classes Those with examples, by label.
 * @property {import("./work.js").Example[]} scored Every example, as on the scoreboard.
 * @property {import("./work.js").Example[]} examples The same, less one that is on the pad.
 * @property {Record<string, number[]>} scoreboard
 */

const PATIENCE_SECONDS = 30;
/** From this many examples on, t-SNE runs again only when the map has grown by a fifth. */
const CROWD = 100;
const BATCH = { pictures: 24, photos: 4, characters: 6e6 };

export const insight = {
  /** @type {Task | null} */
  task: null,
  /** `/map`'s reply, and its `task`. */
  map: null,
  /** `/decide`'s reply, and its `task`, `map` and `picture`. */
  answer: null,
  /** Why there is no task or no answer, when the work itself is in order. */
  problem: null,
  busy: true,
  /** Pictures in which this encoder finds nothing, with the reason. */
  refused: new Map(),
  /** A student's: its `classes`, and `decide(picture)`. */
  room: null,
};
export const insightChanged = signal();

const keys = new WeakMap();
let [positions, settled, restUntil] = [new Map(), null, 0];
let [fitted, overtake, asked] = [{}, false, 0];
const stale = { task: true, answer: true, map: false };
const running = { fit: false, task: false, answer: false, map: false };
let [signature, encoderSetting, perplexity, mapAspect] = [null, null, null, () => 1];

/** A task's class, under the name that it has now. */
export const classAt = (task, label) => classWithId(task.classes[label].id) ?? task.classes[label];

export function startInsight(aspect) {
  mapAspect = aspect;
  workChanged.listen(review);
  padChanged.listen((before) => {
    stale.answer ||= before?.picture !== work.pad?.picture;
    if (!work.pad) insight.answer = null;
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
export const hurry = () => stale.answer && overtake && overtake();

/** A student's verdicts come from the room, in place of this browser's classes. */
export function judgeBy(room) {
  Object.assign(insight, { room, task: null, map: null, answer: null });
  refreshAll();
}

/** Runs `act` on an up-to-date task and map, sending them again if the server has lost them. */
export async function whenSettled(act, { map = true } = {}) {
  for (;;) {
    while (running.task || (map && (running.answer || running.map || running.fit))) await pause(30);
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
  if (settings.encoder !== encoderSetting) insight.refused.clear();
  const { scored, heldOut } = usable();
  const now = JSON.stringify([work.token, settings, heldOut, scored.map((e) => [e.id, e.classId])]);
  stale.task ||= now !== signature;
  if (wanted !== perplexity && !stale.task) queueMicrotask(refreshMap);
  [signature, encoderSetting, perplexity] = [now, settings.encoder, wanted];
  followAnswer();
}

function usable() {
  const classes = work.classes
    .map((entry) => ({
      ...entry,
      examples: entry.examples.filter((e) => !insight.refused.has(e.picture)),
    }))
    .filter((entry) => entry.examples.length);
  const scored = classes.flatMap((entry, label) => entry.examples.map((e) => ({ ...e, label })));
  const heldOut = scored.findIndex(
    (example) => example.id === work.pad?.heldOut && classes[example.label].examples.length > 1,
  );
  return { classes, scored, heldOut };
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
      const overtaken = new Promise((resolve) => (overtake = step === updateAnswer && resolve));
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
    task = await describe();
  } finally {
    running.task = false;
    dismiss("preparing");
    if (!stale.task) insight.task = task;
    if (!insight.task) Object.assign(insight, { map: null, answer: null });
  }
  if (!stale.task) refreshMap();
}

async function describe() {
  const { classes, scored, heldOut } = usable();
  while (classes.length > 1 && !stale.task && !insight.room) {
    const request = {
      token: work.token,
      settings: work.settings,
      examples: scored.map(({ label, picture }) => ({
        label,
        kind: picture.kind,
        key: keys.get(picture),
      })),
      held_out: heldOut < 0 ? null : heldOut,
    };
    const { loading, missing, ...reply } = await call("support", request, PATIENCE_SECONDS);
    if (loading) await showLoading(reply.encoder, loading);
    else if (missing)
      await embed(
        reply.encoder,
        missing.map((index) => scored[index].picture),
      );
    else
      return {
        ...reply,
        settings: request.settings,
        classes,
        scored,
        examples: scored.filter((_, index) => index !== heldOut),
      };
  }
  return null;
}

async function showLoading(encoder, { done, total }) {
  const megabytes = { encoder, done: Math.round(done / 1e6), total: Math.round(total / 1e6) };
  const fetching = done < total;
  notify("preparing", t(fetching ? "encoder.downloading" : "encoder.loading", megabytes), {
    progress: fetching ? [done, total] : [0, 0],
  });
  await pause(150);
}

async function embed(encoder, pictures) {
  const began = performance.now();
  const most = ["photo", "resnet18"].includes(encoder) ? BATCH.photos : BATCH.pictures;
  for (let done = 0; done < pictures.length && !stale.task;) {
    if (performance.now() - began > 300) {
      const progress = [done, pictures.length];
      notify("preparing", t("encoder.embedding", { done, total: pictures.length }), { progress });
    }
    let size = 0;
    const batch = pictures
      .slice(done, done + most)
      .filter((picture, index) => (size += picture.data?.length ?? 0) < BATCH.characters || !index);
    const reply = await call("embed", {
      token: work.token,
      encoder,
      pictures: batch.map(sendable),
    });
    batch.forEach((picture, index) => {
      keys.set(picture, reply.keys[index]);
      if (reply.keys[index] in reply.errors)
        insight.refused.set(picture, localMessage(reply.errors[reply.keys[index]]));
    });
    if (Object.keys(reply.errors).length) {
      notify("problem", t("example.refused", { encoder }), { tone: "problem" });
      stale.task = true;
      review();
    }
    done += batch.length;
  }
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
  if (wanted()) insight.answer = { ...reply, task, map, picture };
}

/** New examples are placed among the others at once. t-SNE follows, and nothing waits for it. */
async function followMap() {
  if (running.map) return;
  running.map = true;
  while (stale.map && insight.task) {
    stale.map = false;
    const { task } = insight;
    // Only additions can be placed so; any other change needs a fit.
    const labels = new Map(task.examples.map(({ id, classId }) => [id, classId]));
    const shown = insight.map?.task.examples ?? [];
    const grown = shown.length && shown.every(({ id, classId }) => labels.get(id) === classId);
    const news = labels.size > shown.length || settled;
    const refit = !(grown && news) || recipeOf(task) !== fitted.recipe;
    if (settled && !refit) remember(settled);
    settled = null;
    const map = await lay(task, refit);
    // Even if the task has moved on: while a class sends pictures, it always has.
    if (map && insight.task) insight.map = remember(map);
    if (map && !refit) settle();
    refreshAnswer();
  }
  running.map = false;
  publish();
}

async function settle() {
  const length = insight.map?.examples.length ?? 0;
  if (running.fit || length <= fitted.length * (length < CROWD ? 1 : 1.2)) return;
  running.fit = true;
  // While pictures keep coming, the server spends most of its time on verdicts instead.
  await pause(Math.max(0, restUntil - performance.now()));
  const [began, task] = [performance.now(), insight.map?.task];
  const map = task && (await lay(task, true));
  restUntil = performance.now() + Math.min(4 * (performance.now() - began), 10_000);
  running.fit = false;
  if (!map || map.fit !== fitted) return;
  if (task === insight.task && !running.map) {
    insight.map = remember(map);
    return refreshAnswer();
  }
  settled = map;
  refreshMap();
}

const recipeOf = (task) => JSON.stringify([task.encoder, task.settings, perplexity]);

function remember(map) {
  positions = new Map(map.task.examples.map(({ id }, index) => [id, map.examples[index]]));
  return map;
}

async function lay(task, refit) {
  const previous = task.examples.map(({ id }) => positions.get(id) ?? null);
  const aspect = Math.min(5, Math.max(0.3, mapAspect() || 1));
  const request = { token: work.token, support: task.key, perplexity, aspect, previous, refit };
  const fit = refit && (fitted = { recipe: recipeOf(task), length: previous.length });
  try {
    return { ...(await call("map", request)), task, aspect, fit };
  } catch (error) {
    fitted = {};
    if (error instanceof Forgotten) refreshAll();
    else notify("problem", sentence(error), { tone: "problem" });
    return null;
  }
}
