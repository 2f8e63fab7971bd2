/** Controls that each hold one field of a scene's state. */

import { fill, html } from "../core/dom.js";
import { t } from "../core/text.js";

/**
 * Builds a button for `setEnabled`. Unlike a disabled button, it keeps the keyboard's focus.
 * @param {string} words @param {() => void} onclick
 */
export function button(words, onclick, attributes = {}) {
  const element = html("button", attributes, words);
  return fill(element, { onclick: () => element.ariaDisabled !== "true" && onclick() });
}

/** @param {Element} element @param {unknown} enabled */
export const setEnabled = (element, enabled) =>
  fill(element, { "aria-disabled": !enabled && "true" });

/**
 * Runs `update` whenever a control moves or the server answers.
 * @type {<S extends object>(scene: Controlled<S>, update: (state: S) => void) => void}
 */
export function follow(scene, update) {
  for (const event of [scene.changed, scene.answered]) event.listen(() => update(scene.state));
}

/** @template S @param {keyof S} key @param {unknown} value */
const field = (key, value) => /** @type {Partial<S>} */ ({ [key]: value });

/** Returns the value that is used: a visitor's few examples can hold a number down. @template T */
const capped = (/** @type {T} */ value, most = Infinity) => (Number(value) > most ? most : value);

/**
 * Builds a row of buttons. `change` gives the new fields for a value.
 * @template {object} S @template {keyof S & string} K @param {Controlled<S>} scene @param {K} key
 * @param {readonly S[K][]} values @param {(value: S[K]) => string} [label]
 * @param {(value: S[K]) => Partial<NoInfer<S>>} change
 */
export function choice(scene, key, values, label, change = (value) => field(key, value)) {
  label ??= (value) => (typeof value === "number" ? String(value) : scene.text(`${key}.${value}`));
  const buttons = values.map((value) => button(label(value), () => scene.set(change(value))));
  follow(scene, (state) =>
    values.forEach((value, n) => {
      fill(buttons[n], { "aria-pressed": String(value === capped(state[key], scene.most(key))) });
      setEnabled(buttons[n], value === capped(value, scene.most(key)));
    }),
  );
  const name = scene.text(key);
  return html("div.choices", { role: "group", "aria-label": name }, name, html("div", buttons));
}

/** @template {object} S @param {Controlled<S>} scene @param {keyof S & string} key */
export function toggle(scene, key, label = key === "own" ? t("lesson.own") : scene.text(key)) {
  const input = html("input", { type: "checkbox" });
  input.onchange = () => scene.set(field(key, input.checked));
  scene.changed.listen((state) => (input.checked = Boolean(state[key])));
  return html("label", input, label);
}

/**
 * Builds a slider through a list of values. @template {object} S @param {Controlled<S>} scene
 * @param {keyof S & string} key @param {number[]} values @param {(value: number) => string} format
 */
export function slider(scene, key, values, format = String) {
  const [input, output] = [html("input", { type: "range", max: values.length - 1 }), html("span")];
  input.oninput = () => scene.set(field(key, values[input.valueAsNumber]));
  follow(scene, (state) => {
    const [current, most] = [Number(state[key]), scene.most(key)];
    // The last stop is the first value that reaches the limit, and stands for the limit.
    input.max = `${Math.min(values.length - 1, values.filter((value) => value < most).length)}`;
    input.valueAsNumber = values.findLastIndex((value) => value <= current);
    output.textContent = input.ariaValueText = format(capped(current, most));
  });
  return html("label", scene.text(key), input, output);
}

/**
 * Builds a button. `change` gives the new fields, or nothing where the action does not apply.
 * @template {object} S @param {Controlled<S>} scene @param {string} word
 * @param {(state: S) => Partial<NoInfer<S>> | Falsy} change
 */
export function action(scene, word, change) {
  const element = button(scene.text(word), () => scene.set(change(scene.state) || {}));
  follow(scene, (state) => setEnabled(element, change(state)));
  return element;
}

/** @param {number} seed */
export const nextSeed = (seed) => (seed + 1) % 10000;
