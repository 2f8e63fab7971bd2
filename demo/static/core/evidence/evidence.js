/** Keeps the evidence in step with the verdict. It is asked for only after the verdict is shown. */

import { call } from "../client.js";
import { byTestId, find, loadStylesheets } from "../dom.js";
import { errorText } from "../page/notices.js";
import { toPayload } from "../pictures.js";
import { results, resultsChanged, whenSettled } from "../results.js";
import { ifChanged, SingleFlight } from "../signals.js";
import { store } from "../store/store.js";
import { TIMEOUT_SECONDS } from "../task.js";
import { isPenDown } from "../views/pad.js";
import { startEraser } from "./eraser.js";
import { startMarks } from "./marks.js";
import { startPanel } from "./panel.js";
import { startPulls } from "./pulls.js";
import { why, whyChanged } from "./state.js";

const flight = new SingleFlight(update, whyChanged.fire);
const started = loadStylesheets(import.meta.url, ["evidence"]).then(() => {
  startMarks();
  startEraser();
  startPanel();
  startPulls();
  resultsChanged.listen(follow);
  new ResizeObserver(follow).observe(byTestId("pad")); // which another tab may have hidden
  whyChanged.listen(() => {
    find("#playground").classList.toggle("explaining", why.open);
    askIfChanged();
  });
});

/** @param {() => boolean} isWanted */
export async function showEvidence(isWanted) {
  await started;
  Object.assign(why, { open: isWanted(), erasing: false });
  whyChanged.fire();
}

/** Returns the verdict to explain, once it is of what the pad shows and the pen has lifted. */
function settledAnswer() {
  const { answer, task, room } = results;
  const isCurrent = answer?.picture === store.pad?.picture && (room || answer?.task === task);
  const isSeen = why.open && byTestId("pad").clientWidth > 0;
  return isSeen && isCurrent && !isPenDown() ? answer : null;
}

const question = () => [settledAnswer()?.picture, settledAnswer()?.task, why.metric, why.rival];

const askIfChanged = ifChanged(question, () => {
  Object.assign(why, { current: false, problem: null });
  if (settledAnswer()) flight.restart();
  // Marks stay while they are being erased, so that the person can see what is left of them.
  if (!why.open || !store.pad?.erased) why.evidence = null;
  whyChanged.fire();
});

const follow = ifChanged(
  () => [...question(), store.pad, store.appearance, results.task, results.answer === null],
  whyChanged.fire,
);

async function update() {
  const [answer, asked] = [settledAnswer(), question()];
  if (!answer) return;
  const isWanted = () => question().every((value, index) => value === asked[index]);
  try {
    const evidence = await ask(answer);
    if (isWanted()) Object.assign(why, { evidence, current: true });
  } catch (error) {
    if (isWanted()) Object.assign(why, { evidence: null, problem: errorText(error) });
  }
}

/** @param {Answer} answer @returns {Promise<Evidence | null>} */
async function ask({ picture, task }) {
  const label = task.classes.findIndex(({ id }) => id === why.rival);
  const about = {
    picture: toPayload(picture),
    metric: why.metric,
    rival: label < 0 ? null : label,
  };
  const options = { timeout: TIMEOUT_SECONDS, code: results.room?.code };
  if (results.room) {
    const request = { token: store.token, ...about };
    const { evidence, classes } = await call("room/{code}/why", request, options);
    // If the teacher has just changed the classes, a new verdict is on its way.
    const isSame =
      classes?.map(({ name }) => name).join() === task.classes.map(({ name }) => name).join();
    return evidence && isSame ? { ...evidence, task } : null;
  }
  return whenSettled(
    async (settled, support) => ({
      ...(await call("why", { ...support, ...about }, options)),
      task: settled,
    }),
    { map: false },
  );
}
