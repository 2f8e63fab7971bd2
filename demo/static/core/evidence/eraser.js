/** Takes a part of the query away: what a drag passes over, or a whole mark at once. */

import { byTestId, fill, find, html } from "../dom.js";
import { dataUrl, pathOf } from "../pictures.js";
import { put, store } from "../store/store.js";
import { t } from "../text.js";
import { naturalView, padView, setPadTool } from "../views/pad.js";
import { choose, pathOfMark, strongestMark, why, whyChanged } from "./state.js";

/** @typedef {{path: Path2D, width?: number}} Shape A line of this width, or else a region. */

const BRUSH_PIXELS = 28; // the pad's cursor is a circle of this size
const STEP = 1.5; // in the pad's units; a stroke is cut to this precision
const THUMBNAIL_PIXELS = 96;

/** The latest file that was erased, as pixels, so that it is not compressed again and again. */
const sheet = { canvas: html("canvas"), picture: /** @type {Picture | null} */ (null) };
const ground = html("img");
const contextOf = (canvas = html("canvas")) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const probe = contextOf();

export function startEraser() {
  const button = html(
    "button",
    { id: "eraser", "data-testid": "eraser", onclick: () => choose({ erasing: !why.erasing }) },
    t("evidence.eraser"),
  );
  find(".paper").append(button);
  whyChanged.listen(() => {
    // With nothing to erase, the next drag is surely meant to draw.
    if (!store.pad) why.erasing = false;
    fill(button, { "aria-pressed": String(why.erasing), disabled: !store.pad });
    byTestId("pad").classList.toggle("erasing", why.erasing);
    setPadTool(why.erasing ? startDrag : null);
    if (why.evidence?.canvas) fill(ground, { src: dataUrl(why.evidence.canvas.ground) });
  });
}

/** Erases the strongest mark for the winner, or for the rival. @param {Side} side */
export async function eraseMark(side) {
  const [mark, pad, size] = [strongestMark(side), store.pad, why.evidence?.canvas?.size];
  if (!mark || !pad || !why.current) return;
  const region = new Path2D(pathOfMark(mark));
  if (size) {
    await ground.decode();
    if (store.pad === pad) put([["pad", withoutPixels(pad, size, { path: region })]]);
    return;
  }
  const path = new Path2D();
  path.addPath(region, toNatural());
  put([["pad", withoutStrokes(inNaturalUnits(pad), { path })]]);
}

/** @type {PadTool} */
function startDrag(pad) {
  const size = why.evidence?.canvas?.size;
  const isReady = pad.picture.strokes || (size && ground.complete);
  /** @type {Pad | undefined} */
  let left = pad.picture.strokes ? inNaturalUnits(pad) : pad;
  let done = 0;
  return (drag) => {
    // A line of no length has no ends to be round, so the last point is nudged.
    const fresh = [
      ...drag.slice(Math.max(done - 1, 0)),
      drag[drag.length - 1].map((v) => v + 0.01),
    ];
    done = drag.length;
    if (!left || !isReady) return left;
    const path = new Path2D();
    const units = size && !left.picture.strokes ? toNatural(size).inverse() : new DOMMatrix();
    path.addPath(new Path2D(pathOf([fresh])), units);
    const shape = { path, width: (units.a * BRUSH_PIXELS) / naturalView().scale };
    left =
      left.picture.data && size ? withoutPixels(left, size, shape) : withoutStrokes(left, shape);
    return left;
  };
}

/** Returns the transform from a picture's units to those of a new drawing. @param {XY} [size] */
function toNatural(size) {
  const { x, y, scale } = padView(size);
  return new DOMMatrix().scale(scale / naturalView().scale).translate(-x, -y);
}

/** Restates a drawing as if drawn where it is shown, so that it stays put. @param {Pad} pad */
function inNaturalUnits(pad) {
  const { a, e, f } = toNatural();
  const strokes = pad.picture.strokes?.map((stroke) =>
    stroke.map(([x, y]) => rounded([a * x + e, a * y + f])),
  );
  return erased(pad, { kind: "drawing", strokes });
}

/** @param {XY} point */
const rounded = (point) => point.map((value) => Math.round(100 * value) / 100);

/**
 * An erased example stays left out of its prototype, so that only the erasure moves the verdict.
 * @type {(pad: Pad, picture: Picture) => Pad}
 */
const erased = ({ origin, heldOut }, picture) => ({ picture, origin, heldOut, erased: true });

/** @param {Pad} pad @param {Shape} shape */
function withoutStrokes(pad, { path, width }) {
  Object.assign(probe, { lineWidth: width ?? 1, lineCap: "round", lineJoin: "round" });
  /** @param {XY} point */
  const isErased = ([x, y]) =>
    width ? probe.isPointInStroke(path, x, y) : probe.isPointInPath(path, x, y, "evenodd");
  const strokes = (pad.picture.strokes ?? []).flatMap((stroke) => piecesLeft(stroke, isErased));
  return strokes.length ? erased(pad, { kind: "drawing", strokes }) : undefined;
}

/** @param {XY[]} stroke @param {(point: XY) => boolean} isErased @returns {Strokes} */
function piecesLeft(stroke, isErased) {
  const samples = stroke.flatMap(([x, y], index) => {
    const [toX, toY] = stroke[index + 1] ?? [x, y];
    const length = Math.ceil(Math.hypot(toX - x, toY - y) / STEP) || 1;
    return Array.from({ length }, (_, step) => {
      const at = rounded([x + ((toX - x) * step) / length, y + ((toY - y) * step) / length]);
      return { at, isCorner: step === 0, gone: isErased(at) };
    });
  });
  if (!samples.some(({ gone }) => gone)) return [stroke];
  /** @type {(typeof samples)[]} */
  const pieces = [[]];
  for (const sample of samples) {
    if (sample.gone) pieces.push([]);
    else pieces[pieces.length - 1].push(sample);
  }
  // A crumb would be too small to notice, yet the encoder would see a dot.
  return pieces
    .filter((piece) => piece.length > 2)
    .map((piece) =>
      piece.filter((s, n) => s.isCorner || n === 0 || n === piece.length - 1).map(({ at }) => at),
    );
}

/** @param {Pad} pad @param {XY} size @param {Shape} shape */
function withoutPixels(pad, [width, height], shape) {
  const { canvas } = sheet;
  const context = contextOf(canvas);
  if (sheet.picture !== pad.picture) {
    Object.assign(canvas, { width, height });
    context.drawImage(/** @type {HTMLImageElement} */ (find("#pad-picture")), 0, 0);
  }
  context.globalCompositeOperation = "destination-out";
  Object.assign(context, { lineWidth: shape.width ?? 1, lineCap: "round", lineJoin: "round" });
  if (shape.width) context.stroke(shape.path);
  else context.fill(shape.path, "evenodd");
  context.globalCompositeOperation = "destination-over";
  context.drawImage(ground, 0, 0, width, height);

  const type = dataUrl(pad.picture.data ?? "")
    .slice("data:".length)
    .split(";", 1)[0];
  const shrink = Math.min(1, THUMBNAIL_PIXELS / Math.max(width, height));
  const small = html("canvas", {
    width: Math.ceil(width * shrink),
    height: Math.ceil(height * shrink),
  });
  Object.assign(contextOf(small), { imageSmoothingQuality: "high" });
  contextOf(small).drawImage(canvas, 0, 0, small.width, small.height);
  sheet.picture = {
    kind: pad.picture.kind,
    data: canvas.toDataURL(type, 0.95).split(",")[1],
    thumbnail: small.toDataURL(type),
  };
  return erased(pad, sheet.picture);
}
