/** How the lessons write single numbers and lists. Sums come printed by demo/lessons/numerals.py. */

import { setup } from "../shell/setup.js";

/** With a real minus sign, and never −0. */
export const number = (value, digits = 1) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");
export const pair = (values, digits) => `(${values.map((v) => number(v, digits)).join(", ")})`;
export const share = (value) => `${(100 * value).toFixed(1)}%`;
/** A probability, which is never quite 0 or 1. */
export const chance = (value) =>
  value >= 0.9995 ? ">99.9%" : value < 0.0005 ? "<0.1%" : share(value);
export const signed = (value, digits) => (value > 0 ? "+" : "") + number(value, digits);
export const tick = (value) => String(value).replace("-", "−");
export const percentTick = (value) => `${value}%`;
export const andList = (names) => new Intl.ListFormat(setup.language).format(names);
/** A list without its "and". */
export const commaList = (names) =>
  new Intl.ListFormat(setup.language, { style: "narrow" }).format(names);
