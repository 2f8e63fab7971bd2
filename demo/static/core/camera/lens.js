/** The device's cameras, and frames from one of them at a time. */

import { html } from "../dom.js";

/** A frame's longer side. It is twice what `photo` sees, and a gathered frame is stored as it is. */
const FRAME_PIXELS = 480;
const QUALITY = 0.9;
/** The scene has changed once the mean of one cell of this grid is off by `MOST_NOISE`, of 255. */
const GRID = { width: 32, height: 24 };
const MOST_NOISE = 8;
const COLOUR_PROFILE = "\xff\xe2";
const QUANTISATION = "\xff\xdb";

/** The id of the camera that the visitor last chose, which the next start uses. */
let chosen = "";

/** A browser names its cameras only once it may use them. */
export const listCameras = async () =>
  (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");

/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));

export class Lens {
  video = Object.assign(html("video", { playsinline: "" }), { muted: true });
  /** @type {MediaStreamTrack | undefined} */
  #track;
  #closed = false;
  #whole = contextOf(html("canvas"));
  #coarse = contextOf(html("canvas", GRID));
  /** @type {{picture: Picture, cells: Uint8ClampedArray} | undefined} */
  #last;

  /** @param {() => void} onLost Called if the camera is unplugged, or its permission withdrawn. */
  constructor(onLost) {
    this.onLost = onLost;
  }

  /** Starts a camera, by default the rear one, and resolves to its id. @param {string} [id] */
  async open(id) {
    this.#track?.stop(); // a phone runs only one camera at a time
    chosen = id ?? chosen;
    const isPresent = chosen && (await listCameras()).some(({ deviceId }) => deviceId === chosen);
    const which = isPresent ? { deviceId: { exact: chosen } } : { facingMode: "environment" };
    const stream = await navigator.mediaDevices.getUserMedia({ video: { ...which, width: 640 } });
    [this.#track] = stream.getVideoTracks();
    if (this.#closed) return this.close();
    this.#track.onended = this.onLost;
    const { deviceId, facingMode } = this.#track.getSettings();
    // People aim a camera that faces them as they would a mirror. Webcams seldom say that they do.
    this.video.style.scale = facingMode === "environment" ? "" : "-1 1";
    this.video.srcObject = stream;
    await this.video.play();
    return deviceId;
  }

  /** Turns the camera off for good, also one that is still starting. */
  close() {
    this.#closed = true;
    this.#track?.stop();
    this.video.srcObject = null;
  }

  /**
   * Returns what the camera sees, if it has started. It is never mirrored: "b" is not "d".
   * While nothing moves it is the very same picture, which need not be judged again.
   */
  frame() {
    const { videoWidth, videoHeight, readyState, HAVE_CURRENT_DATA } = this.video;
    if (readyState < HAVE_CURRENT_DATA || !videoWidth) return undefined;
    const { canvas } = this.#whole;
    const scale = Math.min(1, FRAME_PIXELS / Math.max(videoWidth, videoHeight));
    const [width, height] = [videoWidth, videoHeight].map((side) => Math.round(scale * side));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#whole.drawImage(this.video, 0, 0, width, height);
    this.#coarse.imageSmoothingQuality = "medium";
    this.#coarse.drawImage(canvas, 0, 0, GRID.width, GRID.height);
    const cells = this.#coarse.getImageData(0, 0, GRID.width, GRID.height).data;
    if (!this.#last?.cells.every((value, index) => Math.abs(value - cells[index]) < MOST_NOISE))
      this.#last = { picture: { kind: "photo", data: bareJpeg(canvas) }, cells };
    return this.#last.picture;
  }
}

/**
 * Returns a canvas as a JPEG in base64, without the colour profile that some browsers add. That
 * only says "sRGB", yet the server would convert every frame by it. @param {HTMLCanvasElement} canvas
 */
function bareJpeg(canvas) {
  const bytes = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
  const start = bytes.indexOf(COLOUR_PROFILE);
  if (start < 0 || start > bytes.indexOf(QUANTISATION)) return btoa(bytes);
  const length = 256 * bytes.charCodeAt(start + 2) + bytes.charCodeAt(start + 3);
  return btoa(bytes.slice(0, start) + bytes.slice(start + 2 + length));
}
