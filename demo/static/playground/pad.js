/** The pad: what is on it is the query. */

import { byTestId, fill, find, onFiles, pointerOn, write } from "../shell/dom.js";
import { complain } from "../shell/notices.js";
import { checkLimit } from "../shell/server.js";
import { t } from "../shell/text.js";
import { takePhoto } from "./camera.js";
import { uploadQuery } from "./importing.js";
import { hurry, insight, insightChanged } from "./insight.js";
import { blobAddress, extent, fileAddress, pathOf } from "./pictures.js";
import {
  classWithId,
  exampleWithId,
  isWithdrawn,
  padChanged,
  previewPad,
  put,
  recorded,
  setUpload,
  work,
  workChanged,
} from "./work.js";

const UNITS = 400; // across the pad's shorter side, with the origin in its middle
const PEN_PIXELS = 4;
const MOST_REMEMBERED = 1100;

let earlier = [];
let canvas;
let view = { x: 0, y: 0, scale: 1 };
let pen = null;
let undoing = false;
/** The pad's latest record, but for a student's query on its turn, which is no part of its history. */
let own;

export function startPad() {
  canvas = byTestId("pad");
  Object.assign(canvas, {
    onpointerdown: down,
    onpointermove: move,
    onpointerup: up,
    onpointercancel: up,
  });
  // Or a quick stroke ends as an unseen fling, and the next tap only stops that.
  canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  canvas.oncontextmenu = (event) => pen && event.preventDefault();
  find("#undo-stroke").onclick = undoStroke;
  byTestId("clear-pad").onclick = () => put([["pad", undefined]]);
  onFiles(find("#upload-query"), uploadQuery);
  find("#camera").onclick = () => takePhoto(uploadQuery);
  addEventListener("pagehide", () => pen && put([["pad", work.pad]]));

  own = recorded("pad");
  padChanged.listen(() => {
    const before = own;
    if (!recorded("pad")?.borrowed) own = recorded("pad");
    if (own !== before && !pen && !undoing) remember(before);
    if (!pen) fitView();
    paint();
    describe();
  });
  workChanged.listen(() => {
    earlier = earlier.filter(({ pad }) => !isWithdrawn(pad));
    describe();
  });
  insightChanged.listen(showSeen);
  new ResizeObserver(resize).observe(canvas);
  new MutationObserver(paint).observe(document.body, { attributeFilter: ["class"] }); // the theme
  describe();
}

/** Whether the pad was last changed after the classes were, and not along with them. */
export const padIsLatest = () =>
  Boolean(earlier.length) &&
  earlier.at(-1).after === work.lastStep?.id &&
  !earlier.at(-1).alongside;

export function undoStroke() {
  if (work.upload) return setUpload(undefined);
  const strokes = work.pad?.picture.strokes;
  if (pen || !(earlier.length || strokes)) return;
  undoing = true;
  put([["pad", earlier.length ? earlier.pop().pad : shortened(work.pad)]]);
  undoing = false;
}

/**
 * A drawing without its last stroke. It is no longer the example, but still comes from it.
 * @param {import("./work.js").Pad} pad
 */
function shortened({ picture, origin }) {
  const pad = drawn(picture.strokes.slice(0, -1));
  return pad && { ...pad, origin };
}

function remember(pad) {
  if (isWithdrawn(pad)) return;
  const step = work.lastStep;
  const alongside =
    step?.id !== earlier.at(-1)?.after && step?.inverse.some(([key]) => key === "pad");
  earlier.push({ pad, after: step?.id, alongside: alongside && !pen });
  if (earlier.length > MOST_REMEMBERED) earlier.shift();
}

const drawn = (strokes) => (strokes.length ? { picture: { kind: "drawing", strokes } } : undefined);

function down(event) {
  // A stylus takes over from a palm that touched first.
  const overPalm = pen?.type === "touch" && event.pointerType === "pen";
  if (event.button !== 0 || (pen && !overPalm)) return;
  if (overPalm) previewPad(earlier.pop().pad);
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const before = work.pad && !work.pad.placed ? work.pad.picture.strokes : [];
  if (!before.length) view = naturalView();
  pen = {
    id: event.pointerId,
    type: event.pointerType,
    before,
    stroke: [],
    used: before.flat().length,
  };
  remember(isWithdrawn(own) ? undefined : own);
  if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
  move(event);
}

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
    checkLimit("STROKES", pen.before.length + 1, t("pad.drawing"));
    checkLimit("POINTS", pen.used + stroke.length, t("pad.drawing"));
  } catch (error) {
    return complain(error);
  }
  pen.stroke = stroke;
  previewPad(drawn([...pen.before, stroke]));
}

function up(event) {
  if (event.pointerId !== pen?.id) return;
  if (event.type === "pointerup") move(event);
  pen = null;
  hurry();
  put([["pad", work.pad]]);
}

const naturalView = () => ({
  x: 0,
  y: 0,
  scale: Math.min(canvas.clientWidth, canvas.clientHeight) / UNITS || 1,
});

/** A drawing from elsewhere is centred, as is one that no longer fits. */
function fitView() {
  view = naturalView();
  if (!work.pad?.picture.strokes) return;
  const { x, y, width, height } = extent(work.pad.picture.strokes);
  const { clientWidth, clientHeight } = canvas;
  const fits =
    (2 * Math.abs(x) + width) * view.scale <= clientWidth &&
    (2 * Math.abs(y) + height) * view.scale <= clientHeight;
  if (fits && !work.pad.placed) return;
  const scale = 0.72 * Math.min(clientWidth / width, clientHeight / height);
  view = { x, y, scale: Number.isFinite(scale) && scale > 0 ? scale : 1 };
}

function resize() {
  const { width, height } = canvas.getBoundingClientRect();
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  if (!pen) fitView();
  paint();
}

function paint() {
  const context = canvas.getContext("2d");
  const picture = work.pad?.picture;
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  const shown = find("#pad-picture");
  const address = work.upload
    ? blobAddress(work.upload.file)
    : picture?.data && fileAddress(picture);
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

function describe() {
  const home = work.pad?.heldOut && classWithId(exampleWithId(work.pad?.heldOut)?.classId);
  const note = find("#pad-note");
  note.className = work.pad || work.upload ? "" : "invitation";
  let text = work.pad ? (work.pad.placed ? t("pad.placed") : "") : t("pad.invitation");
  if (home) text = t(home.examples.length > 1 ? "pad.heldOut" : "pad.onlyExample", home);
  if (work.upload) text = t("pad.reading", work.upload.file);
  write(note, text);
}

function showSeen() {
  const [inset, seen] = [find("#seen"), insight.answer?.seen];
  inset.hidden = !seen;
  if (seen) fill(inset.querySelector("img"), { src: seen });
}
