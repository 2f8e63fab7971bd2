/** The marks on the lessons' charts. One thing has one mark in every lesson. */

import { svg } from "../core/dom.js";
import { classAttributes, markerAttributes } from "../core/pictures.js";

/** @param {string | false} [className] @param {ClassInfo | null} [entry] Gives it its colour. */
export const shapeAttributes = (className, entry) => ({
  class: className,
  ...(entry && classAttributes(entry)),
});

/** @param {ClassInfo} entry @param {number} radius @param {string} [className] */
const symbol = (entry, radius, className) =>
  svg("polygon", { ...markerAttributes(entry, radius), class: className });

/** @param {number} r @param {string} className @param {ClassInfo} [entry] */
const circle = (r, className, entry) => svg("circle", { r, ...shapeAttributes(className, entry) });

/** @type {(radius: number, entry?: ClassInfo | null, ...shapes: Node[]) => Mark} */
const mark = (radius, entry, ...shapes) => ({
  radius: radius + 2,
  entry,
  shapes: () => shapes.map((shape) => shape.cloneNode(true)),
});

/** @param {ClassInfo} entry */
export const example = (entry, radius = 7) => mark(radius, entry, symbol(entry, radius, "hollow"));

/** @param {ClassInfo} entry */
export const prototype = (entry, radius = 11) => mark(radius, entry, symbol(entry, radius));

/**
 * Marks a query. If its class is known, that shows inside the ring.
 * @param {ClassInfo | null} [entry]
 */
export const query = (entry, radius = 7) =>
  entry
    ? mark(9, null, circle(9, "query"), symbol(entry, 5))
    : mark(radius, null, circle(radius, "query"));

export const origin = () => mark(4, null, circle(4, "origin"));

/** Marks a value on a curve. @param {ClassInfo} entry @param {string} [className] */
export const reading = (entry, className) => mark(5.5, entry, symbol(entry, 5.5, className));

/** Marks a handle that chooses something, and is no point of the data. */
export const knob = () =>
  mark(8, null, svg("rect.knob", { x: -7, y: -7, width: 14, height: 14, rx: 4 }));

/** Rings a place that another mark may share. @param {ClassInfo} entry */
export const target = (entry) => mark(16, entry, circle(16, "target", entry));

export const landmark = () => mark(2.5, null, circle(2.5, "landmark"));

/** Marks a place that needs only a label or a handle. @param {ClassInfo} [entry] */
export const unmarked = (entry) => mark(2, entry);
