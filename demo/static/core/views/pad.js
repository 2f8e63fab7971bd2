/** The pad: what is on it is the query. */

import { checkLimit } from "../client.js";
import {
  boxOnScreen,
  byTestId,
  chooseFiles,
  fill,
  find,
  findInput,
  onFiles,
  pointerOn,
  preventTouchScroll,
  setText,
} from "../dom.js";
import { uploadQuery } from "../files.js";
import { reportingErrors, showError } from "../page/notices.js";
import { blobUrl, dataUrl, extent, pathOf } from "../pictures.js";
import { finishStroke, results, resultsChanged } from "../results.js";
import {
  classWithId,
  exampleWithId,
  getRecord,
  isOriginRemoved,
  padChanged,
  previewPad,
  put,
  setCamera,
  setUpload,
  store,
  storeChanged,
} from "../store/store.js";
import { t } from "../text.js";

const UNITS = 400; // across the pad's shorter side, with the origin in its middle
const PEN_PIXELS = 4;
const MOST_REMEMBERED = 1100;

const canvas = /** @type {HTMLCanvasElement} */ (byTestId("pad"));
/**
 * What the pad held earlier. `after` is the id of the step of history that was then the latest,
 * and `alongside` is whether that step changed the pad too.
 * @type {{pad?: Pad, after?: string, alongside?: boolean}[]}
 */
let padHistory = [];
let view = { x: 0, y: 0, scale: 1 };
/**
 * The pen, while down. `edit` gives the pad that its stroke makes.
 * @type {{id: number, type: string, stroke: XY[], edit: ReturnType<PadTool>} | null}
 */
let pen = null;
/** What a drag does in place of drawing. @type {PadTool | null} */
let tool = null;
let undoing = false;
/** The pad's latest record, not counting a borrowed query. @type {Pad | undefined} */
let ownPad;

export function startPad() {
  fill(canvas, { onpointerdown: down, onpointermove: move, onpointerup: up, onpointercancel: up });
  preventTouchScroll(canvas);
  canvas.oncontextmenu = (event) => pen && event.preventDefault();
  find("#undo-stroke").onclick = undoStroke;
  byTestId("clear-pad").onclick = clear;
  onFiles(findInput("#upload-query"), uploadQuery);
  find("#camera").onclick = useCamera;
  addEventListener("pagehide", () => pen && put([["pad", store.pad]]));

  ownPad = getRecord("pad");
  padChanged.listen(() => {
    const before = ownPad;
    if (!getRecord("pad")?.borrowed) ownPad = getRecord("pad");
    if (ownPad !== before && !pen && !undoing) remember(before);
    if (!pen) fitView();
    paint();
    renderNote();
  });
  storeChanged.listen(() => {
    padHistory = padHistory.filter(({ pad }) => !isOriginRemoved(pad));
    renderNote();
  });
  resultsChanged.listen(showSeen);
  new ResizeObserver(resize).observe(canvas);
  new MutationObserver(paint).observe(document.body, { attributeFilter: ["class"] }); // the theme
  renderNote();
}

function clear() {
  put([["pad", undefined]]);
  if (store.camera) setCamera(undefined);
}

const useCamera = reportingErrors(async (/** @type {MouseEvent} */ { detail }) => {
  // On plain http:// there is no camera API, but a phone's file input still offers its camera.
  if (!navigator.mediaDevices)
    chooseFiles({ accept: "image/*", capture: "environment" }, uploadQuery);
  // The second half of a double click would turn it off again.
  else if (detail < 2) await (await import("../camera/camera.js")).toggleCamera();
});

export const isPenDown = () => pen !== null;

/** @param {PadTool | null} next */
export function setPadTool(next) {
  tool = next;
}

/**
 * Returns the point of the picture that is in the pad's middle, and the pixels to a unit of it.
 * @param {XY} [size] The picture's size, if it is a file and not pen strokes.
 */
export function padView(size) {
  if (!size) return view;
  const scale = Math.min(canvas.clientWidth / size[0], canvas.clientHeight / size[1]) || 1;
  return { x: size[0] / 2, y: size[1] / 2, scale };
}

/** Tells whether the pad was last changed after the classes were, and not along with them. */
export function padIsLatest() {
  const latest = padHistory.at(-1);
  if (store.camera) return false;
  return latest !== undefined && latest.after === store.lastStep?.id && !latest.alongside;
}

export function undoStroke() {
  if (store.upload || store.camera) return setUpload(undefined); // which uncovers the pad
  const strokes = store.pad?.picture.strokes;
  if (pen || !(padHistory.length || strokes)) return;
  undoing = true;
  put([["pad", padHistory.length ? padHistory.pop()?.pad : withoutLastStroke()]]);
  undoing = false;
}

/** Returns the drawing less its last stroke. It is no longer the example, but comes from it. */
function withoutLastStroke() {
  const pad = drawn(store.pad?.picture.strokes?.slice(0, -1) ?? []);
  return pad && { ...pad, origin: store.pad?.origin };
}

/** @param {Pad} [pad] */
function remember(pad) {
  if (isOriginRemoved(pad)) return;
  const step = store.lastStep;
  const alongside =
    step?.id !== padHistory.at(-1)?.after && step?.inverse.some(([key]) => key === "pad");
  padHistory.push({ pad, after: step?.id, alongside: alongside && !pen });
  if (padHistory.length > MOST_REMEMBERED) padHistory.shift();
}

/** @type {(strokes: Strokes) => Pad | undefined} */
const drawn = (strokes) => (strokes.length ? { picture: { kind: "drawing", strokes } } : undefined);

/** @type {(before: Strokes) => ReturnType<PadTool>} */
const drawingOn = (before) => (stroke) => {
  checkLimit("STROKES", before.length + 1, t("pad.drawing"));
  checkLimit("POINTS", before.flat().length + stroke.length, t("pad.drawing"));
  return drawn([...before, stroke]);
};

/** @param {PointerEvent} event */
function down(event) {
  // A stylus takes over from a palm that touched first.
  const overPalm = pen?.type === "touch" && event.pointerType === "pen";
  if (event.button !== 0 || (pen && !overPalm)) return;
  if (overPalm) previewPad(padHistory.pop()?.pad);
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const before = (!store.pad?.placed && store.pad?.picture.strokes) || [];
  const edit = tool && store.pad ? tool(store.pad) : drawingOn(before);
  if (tool || !before.length) view = naturalView();
  pen = { id: event.pointerId, type: event.pointerType, stroke: [], edit };
  remember(isOriginRemoved(ownPad) ? undefined : ownPad);
  if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
  move(event);
}

/** @param {PointerEvent} event */
function move(event) {
  if (event.pointerId !== pen?.id) return;
  const stroke = [...pen.stroke];
  const samples = event.getCoalescedEvents?.() ?? [];
  for (const sample of samples.length ? samples : [event]) {
    const [across, down] = pointerOn(canvas, sample);
    const point = [
      view.x + (across - canvas.clientWidth / 2) / view.scale,
      view.y + (down - canvas.clientHeight / 2) / view.scale,
    ].map((value) => Math.round(10 * value) / 10);
    const last = stroke.at(-1);
    if (!last || Math.hypot(point[0] - last[0], point[1] - last[1]) * view.scale > 1.5)
      stroke.push(point);
  }
  if (stroke.length === pen.stroke.length) return;
  try {
    const pad = pen.edit(stroke);
    pen.stroke = stroke;
    previewPad(pad);
  } catch (error) {
    showError(error);
  }
}

/** @param {PointerEvent} event */
function up(event) {
  if (event.pointerId !== pen?.id) return;
  if (event.type === "pointerup") move(event);
  pen = null;
  finishStroke();
  put([["pad", store.pad]]);
}

/** Returns the view of a new drawing. */
export const naturalView = () => ({
  x: 0,
  y: 0,
  scale: Math.min(canvas.clientWidth, canvas.clientHeight) / UNITS || 1,
});

/** Centres a drawing that came from elsewhere, or that no longer fits. */
function fitView() {
  view = naturalView();
  if (!store.pad?.picture.strokes) return;
  const { x, y, width, height } = extent(store.pad.picture.strokes);
  const { clientWidth, clientHeight } = canvas;
  const fits =
    (2 * Math.abs(x) + width) * view.scale <= clientWidth &&
    (2 * Math.abs(y) + height) * view.scale <= clientHeight;
  if (fits && !store.pad.placed) return;
  const scale = 0.72 * Math.min(clientWidth / width, clientHeight / height);
  view = { x, y, scale: Number.isFinite(scale) && scale > 0 ? scale : 1 };
}

function resize() {
  const { width, height } = boxOnScreen(canvas);
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  if (!pen) fitView();
  paint();
}

function paint() {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const picture = store.pad?.picture;
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  const shown = find("#pad-picture");
  const address = store.upload
    ? blobUrl(store.upload.file)
    : picture?.data && dataUrl(picture.data);
  fill(shown, { hidden: !address, src: address || null });
  if (!picture?.strokes) return;
  context.translate(canvas.width / 2, canvas.height / 2);
  const scale = (view.scale * canvas.width) / canvas.clientWidth;
  context.scale(scale, scale);
  context.translate(-view.x, -view.y);
  context.strokeStyle = getComputedStyle(canvas).color;
  Object.assign(context, {
    lineWidth: PEN_PIXELS / view.scale,
    lineCap: "round",
    lineJoin: "round",
  });
  context.stroke(new Path2D(pathOf(picture.strokes)));
}

function renderNote() {
  const home = store.pad?.heldOut && classWithId(exampleWithId(store.pad?.heldOut)?.classId);
  const note = find("#pad-note");
  note.className = store.pad || store.upload ? "" : "invitation";
  let text = store.pad ? (store.pad.placed ? t("pad.placed") : "") : t("pad.invitation");
  if (home) text = t(home.examples.length > 1 ? "pad.heldOut" : "pad.onlyExample", home);
  if (store.upload) text = t("pad.reading", store.upload.file);
  setText(note, store.camera ? "" : text);
}

function showSeen() {
  const seen = results.answer?.seen;
  find("#seen").hidden = !seen;
  if (seen) fill(find("#seen img"), { src: seen });
}
