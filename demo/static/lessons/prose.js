/** A lesson's words on the page. */

import { html } from "../core/dom.js";

/**
 * Builds a passage from HTML that demo/lessons/text.py made of the catalogue. It takes nothing
 * else.
 * @param {string} markup
 */
export const prose = (markup, attributes = {}) =>
  Object.assign(html("div.passage", { ...attributes }), { innerHTML: markup });
