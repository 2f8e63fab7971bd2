/** Everything that the page says comes from the catalogue in assets/texts. */

import { setup } from "./setup.js";

/** The phrase in pieces, so that a value may be an element. "one|many" goes by `count`. */
export function phrase(key, values = {}) {
  const forms = setup.text[key].split("|");
  const form = values.count === 1 ? forms[0] : forms.at(-1);
  return form.split(/\{(\w+)\}/).map((piece, index) => {
    const value = index % 2 ? values[piece] : piece;
    return value instanceof Node ? value.cloneNode(true) : String(worded(value));
  });
}

export const t = (key, values) => phrase(key, values).join("");

/**
 * A phrase that is stored, and so is put into words only when it is shown, in that day's language.
 * @typedef {{key: string, values?: object}} Deferred
 * @returns {Deferred}
 */
export const deferred = (key, values) => ({ key, values });

/** The words of a Deferred. Anything else is given back as it is. */
export const worded = (value) => (value?.key ? t(value.key, value.values) : value);

/** The name of a built-in class or attribute. */
export const localName = (name) => (Object.hasOwn(setup.names, name) ? setup.names[name] : name);

let patterns;

/** One of the library's messages, which are English, by the catalogue's "{0}: …" templates. */
export function localMessage(message) {
  patterns ??= Object.entries(setup.errors)
    .sort(([a], [b]) => b.length - a.length)
    .map(([english, local]) => {
      const escaped = english.replace(/[$()*+.?[\\\]^|]/g, "\\$&");
      return [new RegExp(`^${escaped.replace(/\{\d\}/g, "(.*?)")}$`, "s"), local];
    });
  for (const [pattern, local] of patterns) {
    const parts = message.match(pattern);
    if (parts) return local.replace(/\{(\d)\}/g, (_, n) => localMessage(parts[+n + 1]));
  }
  return message;
}

export function fillText(root) {
  for (const element of root.querySelectorAll("[data-text], [data-title], [data-label]")) {
    const { text, title, label } = element.dataset;
    if (text) element.textContent = t(text);
    if (title) element.title = t(title);
    if (label) element.ariaLabel = t(label);
  }
}

/** Never a bare 0% or 100%, which would claim certainty. */
export const percent = (share) =>
  share > 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;

export const figure = (value, digits = 3) =>
  value < 1e-7 ? "0" : value >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits);

/** Two numbers, with as many digits as it takes to tell them apart. */
export function figures(a, b) {
  const digits = [3, 4, 5, 6].find((count) => figure(a, count) !== figure(b, count)) ?? 3;
  return [figure(a, digits), figure(b, digits)];
}
