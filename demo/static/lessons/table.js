/** A table of a scene's numbers, and what goes in its cells. */

import { cellsOf, html, setChildren } from "../core/dom.js";
import { classAttributes, marker, thumbnailOf } from "../core/pictures.js";
import { percent } from "../core/text.js";

export function table() {
  const element = html("div.numbers", { tabindex: 0 });
  /** @param {Child[]} headings @param {Child[][]} rows */
  const show = (headings, rows) => {
    const body = rows.map((row) => html("tr", cellsOf("td", row)));
    setChildren(element, html("table", html("tr", cellsOf("th", headings)), body));
  };
  return { element, show };
}

/** @param {boolean} wins @param {Child} text */
export const markedIf = (wins, text) => html(wins ? "mark" : "span", {}, text);

/** @param {ClassInfo} entry */
export const tag = (entry) =>
  html("span.tag", { ...classAttributes(entry) }, marker(entry), html("bdi", entry.name));

/** @param {ClassInfo} entry @param {number} value @param {Child} text */
export const meter = (entry, value, text = percent(value)) =>
  html(
    "span.gauge",
    { ...classAttributes(entry) },
    html("span.meter", html("i", { style: `width:${100 * value}%` })),
    text,
  );

/** @param {SampleSet["examples"][number]} example @param {ClassInfo[]} classes */
export const thumbnail = ({ picture, label }, classes, attributes = {}) =>
  html("img", {
    src: thumbnailOf(picture),
    alt: classes[label].name,
    draggable: "false",
    ...classAttributes(classes[label]),
    ...attributes,
  });
