/** The runs on lesson 6's chart. Their settings are in the scene's state, and so in the address. */

import { showError } from "../shell/notices.js";

const settingsOf = ({ way, shot, metric, seed }) => ({ way, shot, metric, seed });
const nameOf = (run) => JSON.stringify(settingsOf(run));

export const isSame = (run, other) => nameOf(run) === nameOf(other);

/** Every run on the chart, in order, with the one that is being trained up to date. */
export function runsOn(state) {
  const current = { ...settingsOf(state), episodes: state.episodes };
  const index = state.runs.findIndex((run) => isSame(run, current));
  return index < 0 ? [...state.runs, current] : state.runs.with(index, current);
}

/** How far the run with these settings has come. */
export const episodesOf = (state, settings) =>
  runsOn(state).find((run) => isSame(run, settings))?.episodes ?? 0;

/** The fields that go over to other settings, and take up their run where it was left. */
export function switchedTo(state, change) {
  const settings = { ...settingsOf(state), ...change };
  const runs = runsOn(state).filter((run) => run.episodes);
  return { ...settings, episodes: episodesOf(state, settings), runs };
}

/** The longest curve seen for each run. The same settings always give the same curve. */
const known = new Map();

export class Curves {
  #fetching = false;

  /** `onMore` is called when a curve has grown. */
  constructor(scene, onMore) {
    this.scene = scene;
    this.onMore = onMore;
  }

  /** Pairs of episodes and accuracy, as far as they are known. */
  of(run) {
    return (known.get(nameOf(run)) ?? []).filter(([episodes]) => episodes <= run.episodes);
  }

  keep(run, accuracies) {
    if (accuracies.length > (known.get(nameOf(run))?.length ?? 0))
      known.set(nameOf(run), accuracies);
  }

  /** Has the server train each earlier run that a link named, one after another. */
  async catchUp() {
    if (this.#fetching) return;
    this.#fetching = true;
    const { scene } = this;
    const behind = (run) => !isSame(run, scene.state) && this.of(run).at(-1)?.[0] !== run.episodes;
    try {
      while (!scene.lifetime.aborted && scene.state.runs.some(behind)) {
        const run = scene.state.runs.find(behind);
        this.keep(run, (await scene.request(run)).reply.accuracies);
        this.onMore();
      }
    } catch (error) {
      showError(error);
    }
    this.#fetching = false;
  }
}
