/** Takes a photo: with a live preview where the browser allows one, else with the device's app. */

import { chooseFiles, html } from "../dom.js";
import { confirmDialog, showError } from "../page/notices.js";
import { t } from "../text.js";

/** @param {(files: File[]) => void} take */
export async function takePhoto(take) {
  // On plain http:// there is no camera API, but a phone's file input still offers its camera.
  if (!navigator.mediaDevices)
    return chooseFiles({ accept: "image/*", capture: "environment" }, take);
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({
      video: { facingMode: "environment", width: 1280 },
    });
  } catch (error) {
    const refused = error instanceof Error && error.name === "NotAllowedError";
    return showError(t(refused ? "camera.refused" : "camera.missing"));
  }
  const video = Object.assign(html("video", { playsinline: "" }), {
    srcObject: stream,
    muted: true,
  });
  const frame = html("canvas");
  try {
    await video.play();
    // The frame is copied at the press, since closing the dialog pauses the video.
    const capture = () => {
      Object.assign(frame, { width: video.videoWidth, height: video.videoHeight });
      frame.getContext("2d")?.drawImage(video, 0, 0);
    };
    if (await confirmDialog(t("camera.title"), video, t("camera.take"), capture))
      frame.toBlob((blob) => take([new File([blob ?? ""], t("camera.photo"))]), "image/jpeg", 0.95);
  } finally {
    stream.getTracks().forEach((track) => track.stop());
  }
}
