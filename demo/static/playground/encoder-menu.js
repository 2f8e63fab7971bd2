/** The menu of encoders and settings, which also says what `auto` chose and why. */

import { fill, find, findInput, html, setText } from "../core/dom.js";
import { menuHeading, menuItem } from "../core/page/menus.js";
import { dismiss, notify, reportingErrors } from "../core/page/notices.js";
import { onResults, results } from "../core/results.js";
import { setup } from "../core/setup.js";
import { setSetting } from "../core/store/actions.js";
import { store, storeChanged } from "../core/store/store.js";
import { encoderName } from "../core/task.js";
import { percent, t } from "../core/text.js";

export function startEncoderMenu() {
  fill(find("#encoder-menu"), {}, [
    ...setup.encoders.map(encoder),
    menuItem(t("compare.open"), null, reportingErrors(compare), { "data-testid": "compare" }),
    menuHeading(t("setting.heading")),
    strictness(),
    toggle("normalise"),
    toggle("unscaled"),
  ]);
  storeChanged.listen(render);
  // A notice gives the reason when `auto` passes over the usual encoder for this kind of picture.
  const surprise = () => {
    const { choice, encoder } = results.task ?? {};
    return choice && (choice.usual !== encoder || choice.unavailable.length) ? encoder : "";
  };
  onResults(() => [results.task], render);
  onResults(
    () => [surprise()],
    () => (surprise() ? notify("auto", whyChosen(), { seconds: 10 }) : dismiss("auto")),
  );
  render();
}

const menu = /** @type {HTMLDetailsElement} */ (find("#encoder-menu").parentElement);

const compare = async () => (await import("./comparison-dialog.js")).openComparison();

/** Closes the menu, which lies over the map, but not for arrow keys. @param {MouseEvent} event */
const close = (event) => event.detail && setTimeout(() => (menu.open = false));

/** @param {string} name @param {Child} note @param {Attributes<HTMLInputElement>} attributes */
const choice = (name, note, attributes) =>
  html(
    "label.item.choice",
    { onclick: close },
    html("input", attributes),
    `${name} `,
    html("small", { style: "overflow-wrap: anywhere" }, note),
  );

/** @param {Settings["encoder"]} name */
const encoderNote = (name) =>
  setup.uncalibrated.includes(name)
    ? t("encoder.uncalibrated.note", { name })
    : setup.text[`encoder.${name}.note`]; // a new encoder may have none yet

/** @param {Settings["encoder"]} value */
const encoder = (value) =>
  choice(value === "auto" ? t("encoder.automatic") : encoderName(value), encoderNote(value), {
    type: "radio",
    name: "encoder",
    value,
    onchange: () => setSetting("encoder", value),
  });

/** @param {"normalise" | "unscaled"} name */
const toggle = (name) =>
  choice(t(`setting.${name}`), t(`setting.${name}.note`), {
    type: "checkbox",
    name,
    onchange: ({ target }) => setSetting(name, target.checked),
  });

const strictness = () =>
  html(
    "label.item",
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
  const { settings } = store;
  for (const input of menu.querySelectorAll("input"))
    if (input.type === "radio") input.checked = input.value === settings.encoder;
  findInput('[name="normalise"]').checked = settings.normalise;
  findInput('[name="unscaled"]').checked = settings.unscaled;
  const slider = findInput('[name="strictness"]');
  slider.valueAsNumber = settings.strictness;
  const share = percent(settings.strictness);
  setText(
    slider.nextSibling,
    t(`setting.strictness.${settings.strictness ? "note" : "off"}`, { share }),
  );

  const chosen = settings.encoder === "auto" && results.task?.choice && results.task;
  const why = chosen ? whyChosen() : t("encoder.auto.note");
  setText(find('[name="encoder"][value="auto"]').nextElementSibling, why);
  const notes = [
    chosen && t("encoder.automatic"),
    setup.uncalibrated.includes(settings.encoder) && t("encoder.uncalibrated"),
    settings.normalise && t("setting.normalise.on"),
    settings.unscaled && t("setting.unscaled.on"),
  ].filter(Boolean);
  const name = chosen ? chosen.encoder : settings.encoder;
  const shown = name === "auto" ? t("encoder.automatic") : encoderName(name);
  setText(find("#encoder-name").lastChild, shown + (notes.length ? ` (${notes.join(", ")})` : ""));
  fill(find("#encoder-name"), { title: chosen ? why : null });
}

/** Returns the sentences that explain the choice of `auto`. */
function whyChosen() {
  if (!results.task?.choice) return "";
  const { encoder, choice } = results.task;
  const { kind, usual, right, total, unavailable } = choice;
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
