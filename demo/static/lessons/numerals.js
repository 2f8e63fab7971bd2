/** How the lessons write numbers. */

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
