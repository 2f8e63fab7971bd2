/** Formats the lessons' single numbers and lists. Sums come printed by the server. */

import { setup } from "../core/setup.js";

/** Formats a number with a real minus sign, and never as −0. @param {number} value */
export const number = (value, digits = 1) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");
/** @param {XY} values @param {number} [digits] */
export const pair = (values, digits) => `(${values.map((v) => number(v, digits)).join(", ")})`;
/** @param {number} value */
export const share = (value) => `${(100 * value).toFixed(1)}%`;
/** Formats a probability, which is never quite 0 or 1. @param {number} value */
export const chance = (value) =>
  value >= 0.9995 ? ">99.9%" : value < 0.0005 ? "<0.1%" : share(value);
/** @param {number} value */
export const signed = (value) => (value > 0 ? "+" : "") + number(value);
/** @param {number} value */
export const tick = (value) => String(value).replace("-", "−");
/** @param {number} value */
export const percentTick = (value) => `${value}%`;
/** @param {string[]} names */
export const andList = (names) => new Intl.ListFormat(setup.language).format(names);
/** @param {string[]} names */
export const commaList = (names) =>
  new Intl.ListFormat(setup.language, { style: "narrow" }).format(names);
