/** Controls that each hold one field of a scene's state. */

import { fill, html } from "../shell/dom.js";
import { t } from "../shell/text.js";

/** `also` gives the other fields that change with it. */
export function choice(scene, key, values, label, also = () => ({})) {
  label ??= (value) => (typeof value === "number" ? String(value) : scene.say(`${key}.${value}`));
  const buttons = values.map((value) =>
    html("button", { onclick: () => scene.set({ [key]: value, ...also(value) }) }, label(value)),
  );
  scene.changed.listen((state) =>
    buttons.forEach((button, n) => fill(button, { "aria-pressed": `${state[key] === values[n]}` })),
  );
  const name = scene.say(key);
  return html(
    "div",
    { class: "choices", role: "group", "aria-label": name },
    name,
    html("div", {}, buttons),
  );
}

export function toggle(scene, key, label = scene.say(key)) {
  const input = html("input", {
    type: "checkbox",
    onchange: () => scene.set({ [key]: input.checked }),
  });
  scene.changed.listen((state) => (input.checked = state[key]));
  return html("label", {}, input, label);
}

export const ownToggle = (scene) => toggle(scene, "own", t("lesson.own"));

/** A slider through a list of values. */
export function slider(scene, key, values, format = String) {
  const oninput = () => scene.set({ [key]: values[input.value] });
  const input = html("input", { type: "range", max: values.length - 1, oninput });
  const output = html("span");
  scene.changed.listen((state) => {
    input.value = values.findLastIndex((value) => value <= state[key]);
    output.textContent = input.ariaValueText = format(state[key]);
  });
  return html("label", {}, scene.say(key), input, output);
}

/** `change` gives the new fields from the state, or nothing where it does not apply. */
export function action(scene, word, change) {
  const button = html("button", { onclick: () => scene.set(change(scene.state)) }, scene.say(word));
  const update = () => (button.disabled = !change(scene.state));
  scene.changed.listen(update);
  scene.answered.listen(update);
  return button;
}

export const nextSeed = (seed) => (seed + 1) % 10000;

/** Some way on, so that it is soon in another class. The server wraps it to what there is. */
export const anotherIndex = (index) => (index + 7) % 9973;
