/** Takes a photo: with a live preview where the browser allows one, else with the device's app. */

import { chooseFiles, html } from "../dom.js";
import { confirmDialog, showError } from "../page/notices.js";
import { t } from "../text.js";

/** The id of the camera that the visitor last chose, which the next photo starts with. */
let chosen = "";

/** @param {(files: File[]) => void} take */
export async function takePhoto(take) {
  // On plain http:// there is no camera API, but a phone's file input still offers its camera.
  if (!navigator.mediaDevices)
    return chooseFiles({ accept: "image/*", capture: "environment" }, take);
  const preview = new Preview();
  const frame = html("canvas");
  try {
    const current = await preview.start((await cameras()).find(isChosen)?.deviceId);
    // A browser names its cameras only once it may use them, so they are listed again.
    const content = [preview.video, cameraChoice(await cameras(), current, preview)];
    // The frame is copied at the press, since closing the dialog pauses the video.
    const capture = () => preview.copyTo(frame);
    if (await confirmDialog(t("camera.title"), content, t("camera.take"), capture))
      frame.toBlob((blob) => take([new File([blob ?? ""], t("camera.photo"))]), "image/jpeg", 0.95);
  } catch (error) {
    showCameraError(error);
  } finally {
    preview.stop();
  }
}

const cameras = async () =>
  (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");

/** @param {MediaDeviceInfo} camera */
const isChosen = ({ deviceId }) => deviceId === chosen;

/** @param {unknown} error */
function showCameraError(error) {
  const refused = error instanceof Error && error.name === "NotAllowedError";
  showError(t(refused ? "camera.refused" : "camera.missing"));
}

/** A live picture from one camera at a time. */
class Preview {
  video = Object.assign(html("video", { playsinline: "" }), { muted: true });
  /** @type {Promise<MediaStream> | undefined} */
  #stream;

  /** Starts a camera, by default the rear one, and resolves to its id. @param {string} [id] */
  async start(id) {
    await this.stop(); // a phone runs only one camera at a time
    const which = id ? { deviceId: { exact: id } } : { facingMode: "environment" };
    this.#stream = navigator.mediaDevices.getUserMedia({ video: { ...which, width: 1280 } });
    const stream = await this.#stream;
    const { deviceId, facingMode } = stream.getVideoTracks()[0].getSettings();
    // People aim a camera that faces them as they would a mirror. Webcams seldom say that they do.
    this.video.style.scale = facingMode === "environment" ? "" : "-1 1";
    this.video.srcObject = stream;
    await this.video.play();
    return deviceId;
  }

  /** Turns the camera off, also one that is still starting. */
  async stop() {
    const stream = await this.#stream?.catch(() => undefined);
    this.video.srcObject = null;
    for (const track of stream?.getTracks() ?? []) track.stop();
  }

  /** Copies the picture, which is never mirrored: "b" is not "d". @param {HTMLCanvasElement} frame */
  copyTo(frame) {
    Object.assign(frame, { width: this.video.videoWidth, height: this.video.videoHeight });
    frame.getContext("2d")?.drawImage(this.video, 0, 0);
  }
}

/**
 * Builds the list of cameras, such as front and rear, if there is more than one.
 * @param {MediaDeviceInfo[]} devices @param {string | undefined} current @param {Preview} preview
 */
function cameraChoice(devices, current, preview) {
  if (devices.length < 2) return null;
  const options = devices.map(({ deviceId, label }, index) =>
    html(
      "option",
      { value: deviceId, selected: deviceId === current },
      label || t("camera.numbered", { number: index + 1 }),
    ),
  );
  const select = html("select", { "aria-label": t("camera.choose") }, options);
  // Choices wait their turn, so that no camera is left running.
  let switching = Promise.resolve();
  const switchCamera = async () => {
    const dialog = select.closest("dialog");
    if (!dialog?.open) return;
    const shutter = dialog.querySelector(".primary");
    shutter?.setAttribute("disabled", "");
    try {
      chosen = (await preview.start(select.value)) ?? "";
      shutter?.removeAttribute("disabled");
    } catch (error) {
      if (dialog.open) showCameraError(error);
      dialog.close();
    }
  };
  select.onchange = () => (switching = switching.then(switchCamera));
  return select;
}
