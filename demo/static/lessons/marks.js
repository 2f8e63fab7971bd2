/** The marks on the lessons' charts. One thing has one mark in every lesson. */

import { classAttributes, markerPoints } from "../playground/pictures.js";
import { svg } from "../shell/dom.js";

/**
 * @typedef {object} Mark
 * @property {number} radius The room that it takes, in pixels.
 * @property {() => Node[]} shapes Drawn around (0, 0).
 * @property {object} [entry] The class whose colour its label takes.
 */

/** `className` is a class in the style sheet; `entry` is the class whose colour it takes, if any. */
export const shapeAttributes = (className, entry) => ({ class: className, ...(entry && classAttributes(entry)) });

const symbol = (entry, radius, className) =>
  svg("polygon", { points: markerPoints(entry, radius), ...shapeAttributes(className, entry) });

const circle = (radius, className, entry) => svg("circle", { r: radius, ...shapeAttributes(className, entry) });

/** @returns {Mark} */
const mark = (radius, entry, ...shapes) => ({
  radius: radius + 2,
  entry,
  shapes: () => shapes.map((shape) => shape.cloneNode(true)),
});

export const example = (entry, radius = 7) => mark(radius, entry, symbol(entry, radius, "hollow"));

export const prototype = (entry, radius = 11) => mark(radius, entry, symbol(entry, radius));

/** A query. If its class is known, that shows inside the ring. */
export const query = (entry, radius = 7) =>
  entry
    ? mark(9, null, circle(9, "query"), symbol(entry, 5))
    : mark(radius, null, circle(radius, "query"));

export const origin = () => mark(4, null, circle(4, "origin"));

/** A value on a curve, or the end of a line. */
export const reading = (entry, className) => mark(5.5, entry, symbol(entry, 5.5, className));

/** A handle that chooses, and is no point of the data. */
export const knob = () =>
  mark(8, null, svg("rect", { class: "knob", x: -7, y: -7, width: 14, height: 14, rx: 4 }));

/** A ring round a place that another mark may share. */
export const target = (entry) => mark(16, entry, circle(16, "target", entry));

export const landmark = () => mark(2.5, null, circle(2.5, "landmark"));

/** No shape, for a place that only needs a label or a handle. */
export const unmarked = (entry) => mark(2, entry);
