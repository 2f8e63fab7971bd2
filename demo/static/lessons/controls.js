/** Controls that each hold one field of a scene's state, and tables of its numbers. */

import { inClass, marker, thumbnailOf } from "../playground/pictures.js";
import { fill, html } from "../shell/dom.js";
import { percent, t } from "../shell/text.js";

/** With a real minus sign, and never −0. */
export const number = (value, digits = 1) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");
export const pair = (values, digits) => `(${values.map((v) => number(v, digits)).join(", ")})`;
export const share = (value) => `${(100 * value).toFixed(1)}%`;
export const signed = (value, digits) => (value > 0 ? "+" : "") + number(value, digits);
/** Three figures, however small. */
export const precise = (value) =>
  value && value < 1e-3 ? value.toExponential(1).replace("-", "−") : value.toPrecision(3);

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

export const tag = (entry) =>
  html("span", { class: "tag", ...inClass(entry) }, marker(entry), html("bdi", {}, entry.name));

export const meter = (entry, value, text = percent(value)) =>
  html(
    "span",
    { class: "gauge", ...inClass(entry) },
    html("span", { class: "meter" }, html("i", { style: `width:${100 * value}%` })),
    text,
  );

export const thumbnail = ({ picture, label }, classes, attributes = {}) =>
  html("img", {
    src: thumbnailOf(picture),
    alt: classes[label].name,
    draggable: "false",
    ...inClass(classes[label]),
    ...attributes,
  });

export function table() {
  const element = html("div", { class: "numbers", tabindex: 0 });
  const row = (cell) => (cells) =>
    html(
      "tr",
      {},
      cells.map((value) => html(cell, {}, value)),
    );
  const show = (headings, rows) =>
    element.replaceChildren(html("table", {}, row("th")(headings), rows.map(row("td"))));
  return { element, show };
}
