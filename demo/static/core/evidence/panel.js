/** The key to the marks, the choice of rival and metric, and what erasing will do. */

import { fill, find, html, reconcile, setChildren, setText } from "../dom.js";
import { classAttributes, nameTag } from "../pictures.js";
import { results } from "../results.js";
import { METRICS } from "../setup.js";
import { classesOf } from "../task.js";
import { metricTitle, t, tParts } from "../text.js";
import { eraseMark } from "./eraser.js";
import { choose, strongestMark, why, whyChanged } from "./state.js";

/** @type {Side[]} */
const SIDES = ["winner", "rival"];

const winnerName = html("bdi.name");
const rivals = html("select", {
  "data-testid": "rival",
  "aria-label": t("evidence.rival"),
  onchange: ({ target }) => choose({ rival: target.value }),
});
const forecast = html("p", { "data-testid": "forecast", role: "status" });
const keys = { winner: createKey("winner", winnerName), rival: createKey("rival", rivals) };

export function startPanel() {
  const metrics = html(
    "select",
    {
      "aria-label": t("evidence.metric"),
      onchange: ({ target }) => choose({ metric: /** @type {Metric} */ (target.value) }),
    },
    METRICS.map((value) => html("option", { value }, metricTitle(value))),
  );
  const rows = [html("div.keys", keys.winner, keys.rival), html("div.forecast", forecast, metrics)];
  find(".desk > .row").after(html("div", { id: "evidence", "data-testid": "evidence" }, rows));
  whyChanged.listen(render);
}

/** @param {Side} side @param {Element} name */
function createKey(side, name) {
  const erase = html("button", { onclick: () => eraseMark(side) }, t("evidence.erase"));
  fill(erase, { "data-testid": `erase-${side}` });
  return html("div.key", html(`span.swatch.${side}-mark`), t("evidence.for"), name, erase);
}

function render() {
  const { evidence, current, problem } = why;
  const isWaiting = why.open && Boolean(results.answer) && !current && !problem;
  fill(find("#evidence"), { "aria-busy": String(isWaiting), "data-empty": !results.answer });
  // While new evidence is on its way the key stays, so that its controls keep the focus.
  if (problem) setText(forecast, t("evidence.problem", { problem }));
  else if (!results.answer) setText(forecast, t("evidence.empty"));
  if (!evidence || !current) return;

  const classes = classesOf(evidence.task);
  for (const side of SIDES) {
    const entry = classes[evidence[side]];
    fill(keys[side], classAttributes(entry));
    fill(/** @type {Element} */ (keys[side].lastElementChild), {
      "aria-label": t("evidence.erase.label", entry),
      "aria-disabled": !strongestMark(side),
    });
  }
  setText(winnerName, classes[evidence.winner].name);
  const others = classes.filter((_, label) => label !== evidence.winner);
  const createOption = (/** @type {ClassInfo} */ { id }) => html("option", { value: id });
  reconcile(rivals, others, createOption, (option, { name }) => setText(option, name));
  rivals.value = classes[evidence.rival].id;
  const sentence = html("span", forecastOf(evidence, classes));
  if (sentence.textContent !== forecast.textContent) setChildren(forecast, sentence);
}

/** Says what the server saw when it erased the mark. @param {Evidence} evidence @param {ClassInfo[]} classes */
function forecastOf({ winner, rival, margin, erasure }, classes) {
  const [a, b, next] = [winner, rival, erasure?.winner ?? winner].map((n) => nameTag(classes[n]));
  if (!erasure) return tParts("evidence.nothing", { a, b });
  if (erasure.winner !== winner) return tParts("evidence.flips", { a, next });
  const lost = 10 * Math.round(10 * (1 - erasure.margin / margin));
  if (!(lost > 0)) return tParts("evidence.spread", { a });
  return tParts(lost < 100 ? "evidence.shrinks" : "evidence.vanishes", { a, b, lost });
}
