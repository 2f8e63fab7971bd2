/** Translates the page's phrases, which come from the catalogue in assets/texts. */

import { findAll } from "./dom.js";
import { setup } from "./setup.js";

/**
 * Returns a phrase in pieces, so that a value may be an element. `count` chooses in "one|many".
 * @param {string} key @param {object} values
 */
export function tParts(key, values = {}) {
  const forms = setup.text[key].split("|");
  const form = forms[Reflect.get(values, "count") === 1 ? 0 : forms.length - 1];
  return form.split(/\{(\w+)\}/).map((piece, index) => {
    const value = index % 2 ? Reflect.get(values, piece) : piece;
    return value instanceof Node ? value.cloneNode(true) : translate(value);
  });
}

/** Returns a phrase in the page's language. @param {string} key @param {object} [values] */
export const t = (key, values) => tParts(key, values).join("");

/**
 * Makes a phrase that is translated only when it is shown, so that it can be stored.
 * @type {(key: string, values?: Record<string, Phrase | number>) => Phrase}
 */
export const phrase = (key, values = {}) => ({ key, values });

/**
 * Returns the text of a stored phrase, or of one from the server.
 * @param {Phrase} value @returns {string}
 */
export const translate = (value) =>
  value instanceof Object ? t(value.key, value.values) : String(value);

/** Translates the name of a built-in class or attribute. @param {string} name */
export const localName = (name) => (Object.hasOwn(setup.names, name) ? setup.names[name] : name);

/** @param {Metric} metric */
export const metricTitle = (metric) => t(`${metric}.title`);

/** Translates the markup of page.html. */
export function translatePage() {
  for (const element of findAll(":is([data-text], [data-title], [data-label])")) {
    const { text, title, label } = element.dataset;
    if (text) element.textContent = t(text);
    if (title) element.title = t(title);
    if (label) element.ariaLabel = t(label);
  }
}

/** Formats a share, but never as 0% or 100%, which would claim certainty. @param {number} share */
export const percent = (share) =>
  share > 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;

/** @param {number} value */
export const formatNumber = (value, digits = 3) =>
  value < 1e-7 ? "0" : value >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits);

/** Formats two numbers with enough digits to tell them apart. @param {number[]} pair */
export function formatPair([a, b]) {
  const digits = [3, 4, 5, 6].find((n) => formatNumber(a, n) !== formatNumber(b, n)) ?? 3;
  return [formatNumber(a, digits), formatNumber(b, digits)];
}
