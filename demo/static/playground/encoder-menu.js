/** The menu of encoders and settings, which also says what `auto` chose and why. */

import { fill, find, findInput, html, write } from "../shell/dom.js";
import { menuHeading } from "../shell/menus.js";
import { dismiss, notify } from "../shell/notices.js";
import { setup } from "../shell/setup.js";
import { percent, t } from "../shell/text.js";
import { setSetting } from "./actions.js";
import { insight, insightChanged } from "./insight.js";
import { encoderName } from "./task.js";
import { work, workChanged } from "./work.js";

export function startEncoderMenu() {
  fill(find("#encoder-menu"), {}, [
    ...setup.encoders.map(encoder),
    menuHeading(t("setting.heading")),
    strictness(),
    toggle("normalise"),
    toggle("unscaled"),
  ]);
  workChanged.listen(render);
  let shown = { task: null, surprise: "" };
  insightChanged.listen(() => {
    const { task } = insight;
    if (task === shown.task) return;
    render();
    // The look of the examples does not explain these choices, so each is said aloud once.
    const { usual, unavailable } = task?.choice ?? {};
    const surprise = usual && (usual !== task.encoder || unavailable.length) ? task.encoder : "";
    if (!surprise) dismiss("auto");
    else if (surprise !== shown.surprise) notify("auto", whyChosen(task), { seconds: 10 });
    shown = { task, surprise };
  });
  render();
}

const menu = () => find("#encoder-menu").closest("details");

export function showStrictness() {
  menu().open = true;
  find('[name="strictness"]').focus();
}

/** The menu lies over the map, so a click closes it. Arrow keys, which also click, do not. */
const close = (event) => event.detail && setTimeout(() => (menu().open = false));

const choice = (key, name, attributes) =>
  html(
    "label",
    { class: "item choice", onclick: close },
    html("input", attributes),
    name,
    html("small", {}, setup.text[`${key}.note`]), // a new encoder may have none yet
  );

const encoder = (value) =>
  choice(`encoder.${value}`, value === "auto" ? t("encoder.automatic") : encoderName(value), {
    type: "radio",
    name: "encoder",
    value,
    onchange: () => setSetting("encoder", value),
  });

const toggle = (name) =>
  choice(`setting.${name}`, t(`setting.${name}`), {
    type: "checkbox",
    name,
    onchange: ({ target }) => setSetting(name, target.checked),
  });

const strictness = () =>
  html(
    "label",
    { class: "item" },
    t("setting.strictness"),
    html("input", {
      type: "range",
      name: "strictness",
      max: 0.5,
      step: 0.01,
      oninput: ({ target }) => setSetting("strictness", target.valueAsNumber),
    }),
    html("small"),
  );

function render() {
  const { settings } = work;
  for (const input of menu().querySelectorAll("input")) {
    if (input.type === "range") continue;
    input.checked =
      input.type === "radio" ? input.value === settings.encoder : settings[input.name];
  }
  const slider = findInput('[name="strictness"]');
  slider.value = settings.strictness;
  const share = percent(settings.strictness);
  write(
    slider.nextSibling,
    t(`setting.strictness.${settings.strictness ? "note" : "off"}`, { share }),
  );

  const chosen = settings.encoder === "auto" && insight.task?.choice && insight.task;
  const why = chosen ? whyChosen(chosen) : t("encoder.auto.note");
  write(find('[name="encoder"][value="auto"]').nextElementSibling, why);
  const notes = [
    chosen && t("encoder.automatic"),
    settings.normalise && t("setting.normalise.on"),
    settings.unscaled && t("setting.unscaled.on"),
  ].filter(Boolean);
  const name = chosen ? chosen.encoder : settings.encoder;
  const shown = name === "auto" ? t("encoder.automatic") : encoderName(name);
  write(find("#encoder-name").lastChild, shown + (notes.length ? ` (${notes.join(", ")})` : ""));
  fill(find("#encoder-name"), { title: chosen ? why : null });
}

/** @param {import("./task.js").Task} task */
function whyChosen({ encoder, choice: { kind, usual, right, total, unavailable } }) {
  const byScore = encoder !== usual && usual in right;
  const why = t(`encoder.auto.${byScore ? "score" : kind}`, {
    encoder: encoderName(encoder),
    usual: encoderName(usual),
    right: right[encoder],
    usualRight: right[usual],
    total,
  });
  const missing = unavailable.map((name) =>
    t("encoder.auto.unavailable", { encoder: encoderName(name) }),
  );
  return [why, ...missing].join(" ");
}
