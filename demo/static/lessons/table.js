/** A table of a scene's numbers, and what goes in its cells. */

import { classAttributes, marker, thumbnailOf } from "../playground/pictures.js";
import { html } from "../shell/dom.js";
import { percent } from "../shell/text.js";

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

export const markedIf = (wins, text) => html(wins ? "mark" : "span", {}, text);

export const tag = (entry) =>
  html("span", { class: "tag", ...classAttributes(entry) }, marker(entry), html("bdi", {}, entry.name));

/** @type {(entry: object, value: number, text?: string | (string | Node)[]) => HTMLElement} */
export const meter = (entry, value, text = percent(value)) =>
  html(
    "span",
    { class: "gauge", ...classAttributes(entry) },
    html("span", { class: "meter" }, html("i", { style: `width:${100 * value}%` })),
    text,
  );

export const thumbnail = ({ picture, label }, classes, attributes = {}) =>
  html("img", {
    src: thumbnailOf(picture),
    alt: classes[label].name,
    draggable: "false",
    ...classAttributes(classes[label]),
    ...attributes,
  });
