/** A lesson's words on the page. */

import { html } from "../shell/dom.js";

/**
 * Builds a passage from HTML that demo/lessons/text.py made of the catalogue. It takes nothing
 * else.
 * @param {string} markup
 */
export const prose = (markup, attributes = {}) =>
  Object.assign(html("div", { class: "passage", ...attributes }), { innerHTML: markup });
