/** The examples that pull the verdict hardest. A student is never sent these. */

import { fill, find, html, setChildren, setText } from "../dom.js";
import { classAttributes, nameTag, thumbnailOf } from "../pictures.js";
import { results } from "../results.js";
import { classesOf } from "../task.js";
import { formatNumber, metricTitle, t, tParts } from "../text.js";
import { why, whyChanged } from "./state.js";

const [summary, list, sums] = [html("p"), html("ol"), html("p.small.number")];
const metric = html("span");
/** The task whose examples are in the list. @type {Evidence["task"] | null} */
let listed = null;
const panel = html("div.panel", { id: "pulls", "data-testid": "pulls", hidden: true });

export function startPulls() {
  const numbers = html("button.quiet", { "aria-pressed": "false" }, t("pulls.numbers"));
  numbers.onclick = () =>
    fill(numbers, { "aria-pressed": String(panel.classList.toggle("with-numbers")) });
  const caption = html("div.caption", html("h3", t("pulls.title")), metric, numbers);
  find("section.why > .step").after(fill(panel, {}, caption, summary, list, sums));
  whyChanged.listen(render);
}

function render() {
  const { evidence, current, problem } = why;
  panel.classList.toggle("busy", Boolean(results.answer) && !current);
  // An example that has been removed must not linger here.
  if (!results.answer || problem || listed !== results.task) {
    setText(summary, t("pulls.empty"));
    for (const part of [list, sums]) part.replaceChildren();
  }
  if (!why.open) panel.hidden = true;
  if (!current || !evidence?.pulls) return;
  // Making room for the panel lays the map out again, so the marks are painted first.
  requestAnimationFrame(() => setTimeout(() => (panel.hidden = !why.open)));
  const { pulls, flipping: count, winner, rival, margin, task } = evidence;
  const classes = classesOf(task);
  listed = task;
  setText(metric, metricTitle(why.metric));
  const hardest = Math.max(...pulls.map(({ pull }) => Math.abs(pull ?? 0))) || 1;
  const items = pulls.map(({ pull, example, winner: without }) => {
    const { id, picture, label } = /** @type {Task} */ (task).examples[example];
    const towards = classes[pull ? (pull > 0 ? winner : rival) : label];
    const note =
      without !== winner
        ? html("strong", tParts("pulls.flips", { name: nameTag(classes[without]) }))
        : tParts(pull === null ? "pulls.only" : "pulls.towards", { name: nameTag(towards) });
    const image = html("img", {
      ...classAttributes(classes[label]),
      src: thumbnailOf(picture),
      alt: t("pulls.example", classes[label]),
      "data-example": id,
    });
    const bar = html("span.pull", classAttributes(towards));
    bar.style.width = `${100 * Math.abs(pull === null ? 1 : pull / hardest)}%`;
    const amount = pull !== null && `${pull < 0 ? "−" : "+"}${formatNumber(Math.abs(pull))}`;
    return html(
      "li",
      image,
      html("span", note),
      html("span.track", bar),
      html("span.number", amount),
    );
  });
  const [a, b] = [winner, rival].map((label) => nameTag(classes[label]));
  setText(summary, count ? t("pulls.fragile", { count }) : t("pulls.firm"));
  setChildren(list, items);
  setChildren(sums, tParts("pulls.margin", { a, b, margin: formatNumber(margin) }));
}
