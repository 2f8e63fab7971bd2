/** A lesson's words on the page. */

import { html } from "../shell/dom.js";

/** Only for the catalogue's words, which demo/lessons/text.py has turned into HTML. */
export const prose = (markup, attributes = {}) =>
  Object.assign(html("div", { class: "passage", ...attributes }), { innerHTML: markup ?? "" });
