/** A lesson's words on the page. */

import { html } from "../core/dom.js";

/** Builds a passage from trusted HTML, made by demo/lessons/text.py. @param {string} markup */
export const prose = (markup, attributes = {}) =>
  Object.assign(html("div.passage", { ...attributes }), { innerHTML: markup });
