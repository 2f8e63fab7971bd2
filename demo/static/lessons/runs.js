/** The runs on lesson 6's chart. Their settings are in the scene's state, and so in the address. */

/** @import {Run, Training} from "../core/api" */
/** @typedef {Omit<Run, "episodes">} RunSettings */

/** @param {RunSettings} run */
const settingsOf = ({ way, shot, metric, seed }) => ({ way, shot, metric, seed });
/** @param {RunSettings} run */
const nameOf = (run) => JSON.stringify(settingsOf(run));

/** @param {RunSettings} run @param {RunSettings} other */
export const isSame = (run, other) => nameOf(run) === nameOf(other);

/** Returns the chart's runs in order, with the current one up to date. @param {Training} state */
export function runsOn(state) {
  const current = { ...settingsOf(state), episodes: state.episodes };
  const index = state.runs.findIndex((run) => isSame(run, current));
  return index < 0 ? [...state.runs, current] : state.runs.with(index, current);
}

/** Returns how far a run has come. @param {Training} state @param {RunSettings} settings */
export const episodesOf = (state, settings) =>
  runsOn(state).find((run) => isSame(run, settings))?.episodes ?? 0;

/**
 * Returns the fields that switch to other settings, and resume their run.
 * @param {Training} state @param {Partial<RunSettings>} change
 */
export function switchedTo(state, change) {
  const settings = { ...settingsOf(state), ...change };
  const runs = runsOn(state).filter((run) => run.episodes);
  return { ...settings, episodes: episodesOf(state, settings), runs };
}

/**
 * The longest curve seen for each run, as pairs of episodes and accuracy. The same settings always
 * give the same curve.
 * @type {Map<string, Scenes["learning/training"]["reply"]["accuracies"]>}
 */
const known = new Map();

/** Returns a run's curve, as far as it is known. @param {Run} run */
export const curveOf = (run) =>
  (known.get(nameOf(run)) ?? []).filter(([episodes]) => episodes <= run.episodes);

/** @param {RunSettings} run @param {ReturnType<typeof curveOf>} curve */
export function keepCurve(run, curve) {
  if (curve.length > (known.get(nameOf(run))?.length ?? 0)) known.set(nameOf(run), curve);
}

/**
 * Has the server train each earlier run that a link named, one after another.
 * @param {SceneOf<"learning/training">} scene @param {() => void} onMore
 */
export async function fetchEarlierRuns(scene, onMore) {
  /** @param {Run} run */
  const isBehind = (run) => !isSame(run, scene.state) && curveOf(run).at(-1)?.[0] !== run.episodes;
  for (;;) {
    const run = scene.state.runs.find(isBehind);
    if (!run || scene.lifetime.aborted) return;
    keepCurve(run, (await scene.request(run)).reply.accuracies);
    onMore();
  }
}
