/** How pictures and classes look, and how a picture is sent. */

import { html, svg } from "../shell/dom.js";
import { setup } from "../shell/setup.js";

const thumbnails = new WeakMap();
const unused = new FinalizationRegistry((address) => URL.revokeObjectURL(address));

/** @param {{strokes?: number[][][], data?: string}} picture */
export const sendable = ({ strokes, data }) => (strokes ? { strokes } : { data });

/** @param {import("./work.js").Picture} picture */
export const fileAddress = ({ data }) =>
  `data:image/${data.startsWith("/9j/") ? "jpeg" : "png"};base64,${data}`;

/** An address for a file that the server has not read yet, which the browser may be able to show. */
export function blobAddress(blob) {
  if (!thumbnails.has(blob)) {
    thumbnails.set(blob, URL.createObjectURL(new Blob([blob])));
    unused.register(blob, thumbnails.get(blob));
  }
  return thumbnails.get(blob);
}

/** Whether `part` is the drawing `whole`, stopped at some point. */
export function beginsWith(whole, part) {
  if (!whole.strokes || !part.strokes) return false;
  const points = whole.strokes.flat();
  return part.strokes.flat().every(([x, y], n) => x === points[n]?.[0] && y === points[n][1]);
}

/** The middle of some strokes, and their size. */
export function extent(strokes) {
  const [left, right, top, bottom] = [0, 1].flatMap((axis) => {
    const values = strokes.flat().map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    width: right - left,
    height: bottom - top,
  };
}

/** SVG path data. Each stroke repeats its first point, so that a dot shows. */
export const pathOf = (strokes) =>
  strokes.map((stroke) => `M${stroke[0]}L${stroke.join(" ")}`).join("");

export function thumbnailOf(picture) {
  if (!picture.strokes) return picture.thumbnail;
  if (!thumbnails.has(picture)) {
    const { x, y, width, height } = extent(picture.strokes);
    const side = 1.25 * Math.max(width, height) || 1;
    const pen = {
      fill: "none",
      stroke: "#1c2333",
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    };
    const drawing = svg(
      "svg",
      { viewBox: [x - side / 2, y - side / 2, side, side].join(" "), width: 96, height: 96 },
      svg("path", { ...pen, "stroke-width": side / 32, d: pathOf(picture.strokes) }),
    );
    const text = new XMLSerializer().serializeToString(drawing);
    thumbnails.set(picture, `data:image/svg+xml,${encodeURIComponent(text)}`);
  }
  return thumbnails.get(picture);
}

const styleOf = (entry) => setup.styles[entry.style % setup.styles.length];

/** Attributes that give an element its class's colour, and link it to the class on hover. */
export const inClass = (entry) => ({
  "data-class": entry.id,
  style: `--light:${styleOf(entry).light};--dark:${styleOf(entry).dark}`,
});

export const markerPoints = (entry, radius) =>
  styleOf(entry)
    .marker.map(([x, y]) => `${radius * x},${radius * y}`)
    .join(" ");

export const marker = (entry) =>
  svg(
    "svg",
    { class: "marker", viewBox: "-13 -13 26 26", "aria-hidden": "true" },
    svg("polygon", { points: markerPoints(entry, 10) }),
  );

export const nameTag = (entry) => html("bdi", { class: "name", ...inClass(entry) }, entry.name);
