/**
 * Keeps the comparison's rows in step with the examples while its dialog is open. It scores one
 * encoder at a time, downloads none unasked, and waits whenever a verdict is on its way.
 */

import { CacheMiss, call } from "../core/client.js";
import { errorText } from "../core/page/notices.js";
import { results, resultsChanged } from "../core/results.js";
import { setup } from "../core/setup.js";
import { ifChanged, SingleFlight, signal } from "../core/signals.js";
import { store, storeChanged } from "../core/store/store.js";
import { labelExamples, supply, supportRequest } from "../core/task.js";

/**
 * @typedef {object} Row
 * @property {"waiting" | "working" | "asking" | "stopped" | "failed" | "scored"} state
 * @property {string} [message] What is being done, or why it failed.
 * @property {number[]} [progress]
 * @property {import("../core/api").RowReply} [scores]
 */

export const ENCODERS = setup.encoders.filter((name) => name !== "auto");

export const comparison = {
  /** The examples that the rows are for. */
  examples: labelExamples([]),
  /** @type {Map<string, Row>} */
  rows: new Map(),
  /** @type {Reply<"compare/rank">["behind"]} */
  behind: {},
  /** @type {Reply<"compare/downloads">["megabytes"]} */
  megabytes: {},
};
export const comparisonChanged = signal();

/** The encoders whose download has been agreed to. @type {Set<string>} */
const allowed = new Set();
const flight = new SingleFlight(scoreRows, comparisonChanged.fire);
let following = false;

export const isScoring = () => flight.busy;

/** Tells whether any example can be left out with something still to decide. */
export const isScorable = () => {
  const { classes } = comparison.examples;
  return classes.length > 1 && classes.some((entry) => entry.examples.length > 1);
};

/** Scores the rows that are not up to date, and keeps them so until `stopFollowing`. */
export function follow() {
  following = true;
  followExamples();
  for (const name of ENCODERS) if (stateOf(name) !== "scored") setRow(name, { state: "waiting" });
  flight.restart();
  comparisonChanged.fire();
}

export function stopFollowing() {
  following = false;
  flight.restart();
}

/** Leaves the rows that are still to come unscored. */
export function stop() {
  allowed.clear();
  flight.restart();
  for (const name of ENCODERS.filter(isPending)) setRow(name, { state: "stopped" });
}

/** Scores a row that was stopped, has failed or asks for its download. @param {string} name */
export function resume(name) {
  if (stateOf(name) === "asking") allowed.add(name);
  flight.request();
  setRow(name, { state: "waiting" });
}

const followExamples = ifChanged(
  () => {
    const examples = labelExamples(store.classes).scored.map(({ id, classId }) => [id, classId]);
    return [store.token, store.settings.normalise, JSON.stringify(examples)];
  },
  () => {
    Object.assign(comparison, { examples: labelExamples(store.classes), behind: {} });
    for (const name of ENCODERS)
      if (stateOf(name) !== "stopped") comparison.rows.set(name, { state: "waiting" });
    flight.restart();
    comparisonChanged.fire();
  },
);
storeChanged.listen(() => following && followExamples());

/** @param {string} name */
const stateOf = (name) => comparison.rows.get(name)?.state;
/** @param {string} name */
const isPending = (name) => stateOf(name) === "waiting" || stateOf(name) === "working";
const isWanted = () => following && flight.state !== "cancelled";

/** @param {string} name @param {Row} row */
function setRow(name, row) {
  comparison.rows.set(name, row);
  comparisonChanged.fire();
}

async function scoreRows() {
  if (!isWanted() || !isScorable()) return;
  try {
    const { megabytes } = await call("compare/downloads", { token: store.token });
    comparison.megabytes = megabytes;
    for (const name of ENCODERS.filter(isPending))
      if (megabytes[name] && !allowed.has(name) && name !== results.task?.encoder)
        setRow(name, { state: "asking" });
    // The encoder in use has its embeddings ready, and one that is downloaded is the slowest.
    const cost = (/** @type {string} */ name) =>
      name === results.task?.encoder ? -1 : megabytes[name];
    const queue = ENCODERS.filter(isPending).sort((a, b) => cost(a) - cost(b));
    for (const name of queue) {
      await scoreRow(name);
      await rank();
    }
    if (!queue.length) await rank(); // an earlier run may have been cancelled before it ranked
  } catch (error) {
    if (!isWanted()) return;
    // No row is shown without its marks, so the server's loss of one is mended by scoring again.
    /** @type {Row} */
    const row =
      error instanceof CacheMiss
        ? { state: "waiting" }
        : { state: "failed", message: errorText(error) };
    comparison.behind = {};
    for (const name of ENCODERS)
      if (isPending(name) || stateOf(name) === "scored") setRow(name, row);
    if (error instanceof CacheMiss) flight.request();
  }
}

/** @param {Settings["encoder"]} encoder */
async function scoreRow(encoder) {
  const { scored } = comparison.examples;
  const pictures = scored.map(({ picture }) => picture);
  /** @param {Row} row */
  const show = (row) => isWanted() && setRow(encoder, row);
  const mayWork = () => isWanted() && !results.busy;
  try {
    while (isWanted()) {
      if (results.busy) {
        await Promise.race([resultsChanged.next(), comparisonChanged.next()]);
        continue;
      }
      if (stateOf(encoder) === "waiting") show({ state: "working" });
      const reply = await call(
        "compare/row",
        supportRequest(scored, { ...store.settings, encoder }),
      );
      if ("cells" in reply) return show({ state: "scored", scores: reply });
      await supply(reply, pictures, mayWork, (message, progress) =>
        show({ state: "working", message, progress }),
      );
    }
  } catch (error) {
    show({ state: "failed", message: errorText(error) });
  }
}

/** Asks which of the cells so far are clearly behind. */
async function rank() {
  if (!isWanted()) return;
  const keys = [...comparison.rows].flatMap(([name, { scores }]) =>
    scores ? [[name, scores.key]] : [],
  );
  const request = { token: store.token, rows: Object.fromEntries(keys) };
  const { behind } = await call("compare/rank", request);
  if (!isWanted()) return;
  comparison.behind = behind;
  comparisonChanged.fire();
}
