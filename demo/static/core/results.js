/**
 * Keeps the server's results in step with the store. The task (the support set), the query's answer
 * and the map each have one request in flight. A new task renews the other two. A verdict never
 * waits for the map.
 */

import { CacheMiss, call } from "./client.js";
import { dismiss, errorText, showError } from "./page/notices.js";
import { toPayload } from "./pictures.js";
import { clamp } from "./plots/geometry.js";
import { ifChanged, SingleFlight, signal } from "./signals.js";
import { padChanged, store, storeChanged } from "./store/store.js";
import { heldOutIndex, labelExamples, pictureKeys, prepareTask, TIMEOUT_SECONDS } from "./task.js";
import { t } from "./text.js";

/** @type {Results} */
export const results = {
  task: null,
  map: null,
  answer: null,
  held: null,
  late: false,
  problem: null,
  busy: true,
  room: null,
};
export const resultsChanged = signal();

const taskFlight = new SingleFlight(updateTask, () => {
  mapFlight.request();
  answerFlight.restart();
  publish();
});
const answerFlight = new SingleFlight(updateAnswer, publish);
const mapFlight = new SingleFlight(updateMap, publish);

/** Each example's place on the last map, which the next starts from. @type {Map<string, XY>} */
let positions = new Map();
let mapAspect = () => 1;

/** @param {() => number} aspect Gives the shape of the room that the map has. */
export function startResults(aspect) {
  mapAspect = aspect;
  const followExamples = ifChanged(() => [taskSignature()], refreshTask);
  const followPerplexity = ifChanged(
    () => [store.settings.perplexity],
    () => taskFlight.busy || refreshMap(),
  );
  const followStore = () => {
    followExamples();
    followPerplexity();
    publish();
  };
  storeChanged.listen(followStore);
  padChanged.listen((before) => {
    if (before?.heldOut !== store.pad?.heldOut) followExamples();
    if (!store.pad) {
      if (!results.held) results.answer = null; // the camera clears its own answers
      answerFlight.restart(); // so that a late answer does not bring the picture back
    } else if (before?.picture !== store.pad.picture) answerFlight.request();
    publish();
  });
  followStore();
}

export const refreshTask = () => refresh(taskFlight);
export const refreshAnswer = () => refresh(answerFlight);
/** A finished stroke does not wait for the answer to a part of it. */
export const finishStroke = () => answerFlight.overtake();
export const refreshMap = () => refresh(mapFlight);

/** Shows what has come of a camera's frame. @param {Partial<Results>} outcome */
export function showLive(outcome) {
  Object.assign(results, outcome);
  publish();
}

/** Renders when `inputs` change. @type {(inputs: () => unknown[], render: () => void) => void} */
export const onResults = (inputs, render) => resultsChanged.listen(ifChanged(inputs, render));

/** Takes verdicts from a room, or with null from the store. @param {Results["room"]} room */
export function setRoomClassifier(room) {
  Object.assign(results, { room, task: null, map: null, answer: null });
  answerFlight.restart();
  refreshTask();
}

/**
 * Runs `act` once the task, and by default the map, are up to date. If the server has lost them,
 * they are sent again. @template T
 * @param {(task: Task, request: {token: string, support: string}) => T | Promise<T>} act
 */
export async function whenSettled(act, { map = true } = {}) {
  const flights = map ? [taskFlight, answerFlight, mapFlight] : [taskFlight];
  for (;;) {
    while (flights.some((flight) => flight.busy)) await resultsChanged.next();
    if (!results.task) throw new Error(results.problem ?? t("hint.classes"));
    try {
      return await act(results.task, supportOf(results.task));
    } catch (error) {
      if (!(error instanceof CacheMiss)) throw error;
      refreshTask();
    }
  }
}

/** @param {Task} task */
const supportOf = (task) => ({ token: store.token, support: task.key });

/** @param {SingleFlight} flight */
function refresh(flight) {
  flight.request();
  publish();
}

function publish() {
  const awaitsPoint = mapFlight.busy && results.answer !== null && !results.answer.point;
  results.busy = taskFlight.busy || answerFlight.busy || awaitsPoint || results.late;
  resultsChanged.fire();
}

/** Returns a string that changes whenever the server would build another support set. */
function taskSignature() {
  const { perplexity: _forMapOnly, ...settings } = store.settings;
  const all = labelExamples(store.classes);
  const examples = all.scored.map((example) => [example.id, example.classId]);
  return JSON.stringify([store.token, settings, heldOutIndex(all, store.pad?.heldOut), examples]);
}

/** @param {unknown} error */
function fail(error) {
  if (error instanceof CacheMiss) refreshTask();
  else Object.assign(results, { problem: errorText(error), answer: null });
  return null;
}

async function updateTask() {
  results.problem = null;
  const isCurrent = () => taskFlight.state === "running";
  const task = await prepareTask(() => isCurrent() && !results.room).catch(fail);
  if (isCurrent()) {
    dismiss("preparing"); // otherwise the next run takes the notice over, so that it does not blink
    results.task = task;
  }
  if (!results.task) Object.assign(results, { map: null, answer: null });
}

/** Returns what gives a picture's verdicts: a student's room, or else the task, if there is one. */
export function classifier() {
  const { task, room } = results;
  return room ? room.decide : task && decide.bind(null, task);
}

/** @param {AbortSignal} overtaken */
async function updateAnswer(overtaken) {
  const classify = classifier();
  if (taskFlight.busy || !classify) return; // the next task asks again
  if (!store.camera) results.problem = null;
  if (!store.pad) return;
  const isWanted = () => !overtaken.aborted && answerFlight.state !== "cancelled";
  try {
    const answer = await classify(store.pad.picture);
    if (isWanted()) results.answer = answer;
  } catch (error) {
    if (isWanted()) fail(error);
  }
  publish();
}

/**
 * @param {Task} task @param {Picture} picture @param {"decide" | "frame"} route
 * @returns {Promise<Answer>}
 */
async function decide(task, picture, route = "decide") {
  const map = results.map?.task === task ? results.map : null;
  const request = { ...supportOf(task), map: map?.key, picture: toPayload(picture) };
  const reply = await call(route, request, { timeout: TIMEOUT_SECONDS });
  pictureKeys.set(picture, reply.key); // so that adding it to a class sends nothing again
  return { ...reply, task, map, picture };
}

async function updateMap() {
  const { task } = results;
  if (!task) return;
  const previous = task.examples.map(({ id }) => positions.get(id) ?? null);
  const aspect = clamp(mapAspect() || 1, [0.3, 5]);
  const { perplexity } = store.settings;
  try {
    const reply = await call("map", { ...supportOf(task), perplexity, aspect, previous });
    // A map of an earlier task is still shown: while students send pictures, every map is one.
    if (!results.task) return;
    results.map = { ...reply, task, aspect };
    positions = new Map(task.examples.map(({ id }, index) => [id, reply.examples[index]]));
  } catch (error) {
    if (error instanceof CacheMiss) refreshTask();
    else showError(error);
  }
  refreshAnswer();
}
