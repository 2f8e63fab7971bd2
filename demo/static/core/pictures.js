/** How pictures and classes look, and how a picture is sent. */

import { fill, html, svg } from "./dom.js";
import { menuItem, openMenuAt } from "./page/menus.js";
import { rangesOf } from "./plots/geometry.js";
import { setup } from "./setup.js";

/** @type {WeakMap<object, string>} */
const urls = new WeakMap();
const unused = new FinalizationRegistry(URL.revokeObjectURL);

/** Returns the part of a picture that the server needs. @param {Partial<Picture>} picture */
export const toPayload = ({ strokes, data }) => (strokes ? { strokes } : { data });

/** @param {string} base64 */
export const dataUrl = (base64) =>
  `data:image/${base64.startsWith("/9j/") ? "jpeg" : "png"};base64,${base64}`;

/** Returns a URL for a file that the server has not read yet. @param {Blob | ArrayBuffer} blob */
export function blobUrl(blob) {
  const url = urls.get(blob) ?? URL.createObjectURL(new Blob([blob]));
  if (!urls.has(blob)) unused.register(blob, url);
  urls.set(blob, url);
  return url;
}

/** Tells whether `whole` starts with `part`. @param {Picture} whole @param {Picture} part */
export function beginsWith(whole, part) {
  if (!whole.strokes || !part.strokes) return false;
  const points = whole.strokes.flat();
  return part.strokes.flat().every(([x, y], n) => x === points[n]?.[0] && y === points[n][1]);
}

/** Returns the middle of some strokes, and their size. @param {Strokes} strokes */
export function extent(strokes) {
  const [[left, right], [top, bottom]] = rangesOf(strokes.flat());
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    width: right - left,
    height: bottom - top,
  };
}

/** Returns SVG path data. Each first point is repeated, so a dot shows. @param {Strokes} strokes */
export const pathOf = (strokes) =>
  strokes.map((stroke) => `M${stroke[0]}L${stroke.join(" ")}`).join("");

/** Returns the URL of a picture's thumbnail. @param {Partial<Picture>} picture */
export function thumbnailOf(picture) {
  if (!picture.strokes) return picture.thumbnail;
  if (!urls.has(picture)) {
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
    urls.set(picture, `data:image/svg+xml,${encodeURIComponent(text)}`);
  }
  return urls.get(picture);
}

/** Builds a thumbnail with a menu. @param {string | undefined} src @param {() => Child} menu */
export function menuTile(src, menu) {
  const tile = html("button.tile", { "aria-haspopup": "true" });
  const image = html("img", { src, alt: "", draggable: "false" });
  return fill(tile, { onclick: () => openMenuAt(tile, menu()) }, image);
}

/** @param {ClassInfo} entry */
const styleOf = (entry) => setup.styles[entry.style % setup.styles.length];

/** Returns attributes that colour an element and link it to its class. @param {ClassInfo} entry */
export const classAttributes = (entry) => ({
  "data-class": entry.id,
  style: `--light:${styleOf(entry).light};--dark:${styleOf(entry).dark}`,
});

/** @param {ClassInfo} entry @param {number} radius */
const markerPoints = (entry, radius) =>
  styleOf(entry)
    .marker.map(([x, y]) => `${radius * x},${radius * y}`)
    .join(" ");

/** Returns a class's <polygon> attributes, for any chart. @param {ClassInfo} entry */
export const markerAttributes = (entry, radius = 10) => ({
  ...classAttributes(entry),
  points: markerPoints(entry, radius),
});

/** Builds a class's marker for use in text. @param {ClassInfo} entry */
export const marker = (entry) =>
  svg(
    "svg.marker",
    { viewBox: "-13 -13 26 26", "aria-hidden": "true" },
    svg("polygon", { points: markerPoints(entry, 10) }),
  );

/** @param {ClassInfo} entry */
export const nameTag = (entry) => html("bdi.name", classAttributes(entry), entry.name);

/** @param {ClassInfo} entry */
export const markerAndName = (entry) => [marker(entry), nameTag(entry)];

/** @param {ClassInfo} entry @param {() => void} action */
export const classMenuItem = (entry, action) =>
  menuItem(markerAndName(entry), null, action, classAttributes(entry));
