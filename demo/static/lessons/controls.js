/** Controls that each hold one field of a scene's state. */

import { fill, html } from "../shell/dom.js";
import { t } from "../shell/text.js";

/** Unlike a disabled button, one that is marked unavailable keeps the keyboard's focus. */
export function button(words, onclick, attributes = {}) {
  const click = () => element.ariaDisabled !== "true" && onclick();
  const element = html("button", { ...attributes, onclick: click }, words);
  return element;
}

export const setEnabled = (element, available) =>
  fill(element, { "aria-disabled": !available && "true" });

/** Runs `update` whenever a control moves or the server answers. */
export function follow(scene, update) {
  for (const event of [scene.changed, scene.answered]) event.listen(() => update(scene.state));
}

/** A control shows the value that is used, which a visitor's few examples can hold down. */
const inUse = (scene, key) =>
  // biome-ignore lint/complexity/useMathMinMax: Not every control's value is a number.
  scene.state[key] > scene.most(key) ? scene.most(key) : scene.state[key];

/** `change` gives the new fields for a value. */
export function choice(scene, key, values, label, change = (value) => ({ [key]: value })) {
  label ??= (value) => (typeof value === "number" ? String(value) : scene.text(`${key}.${value}`));
  const buttons = values.map((value) => button(label(value), () => scene.set(change(value))));
  follow(scene, () =>
    values.forEach((value, n) => {
      fill(buttons[n], { "aria-pressed": String(value === inUse(scene, key)) });
      setEnabled(buttons[n], !(value > scene.most(key)));
    }),
  );
  const name = scene.text(key);
  return html(
    "div",
    { class: "choices", role: "group", "aria-label": name },
    name,
    html("div", {}, buttons),
  );
}

export function toggle(scene, key, label = scene.text(key)) {
  const input = html("input", {
    type: "checkbox",
    onchange: () => scene.set({ [key]: input.checked }),
  });
  scene.changed.listen((state) => (input.checked = state[key]));
  return html("label", {}, input, label);
}

export const ownToggle = (scene) => toggle(scene, "own", t("lesson.own"));

/** A slider through a list of values. */
export function slider(scene, key, values, format = (value) => String(value)) {
  const oninput = () => scene.set({ [key]: values[input.value] });
  const input = html("input", { type: "range", max: values.length - 1, oninput });
  const output = html("span");
  follow(scene, (state) => {
    // The last stop is the first value that reaches the limit, and stands for the limit.
    input.max = Math.min(values.length - 1, values.filter((v) => v < scene.most(key)).length);
    input.value = values.findLastIndex((value) => value <= state[key]);
    output.textContent = input.ariaValueText = format(inUse(scene, key));
  });
  return html("label", {}, scene.text(key), input, output);
}

/** `change` gives the new fields from the state, or nothing where it does not apply. */
export function action(scene, word, change) {
  const element = button(scene.text(word), () => scene.set(change(scene.state)));
  follow(scene, (state) => setEnabled(element, change(state)));
  return element;
}

export const nextSeed = (seed) => (seed + 1) % 10000;
