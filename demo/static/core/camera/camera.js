/** Puts the live camera on the pad, with its controls, and turns it off when it is out of sight. */

import { byTestId, fill, find, html, loadStylesheets, setChildren, setText } from "../dom.js";
import { uploadQuery } from "../files.js";
import { dismiss, notify, showError } from "../page/notices.js";
import { results } from "../results.js";
import { pause } from "../signals.js";
import { padChanged, setCamera, store } from "../store/store.js";
import { t } from "../text.js";
import { Follower } from "./following.js";
import { Burst, hold } from "./gathering.js";
import { Lens, listCameras } from "./lens.js";

/** With nothing to send, the next look is about one of the camera's frames later. */
const REST_MILLISECONDS = 30;

/** @type {LiveCamera | undefined} */
let current;
/** The latest camera's requests. The next camera's wait for them to end. */
let requests = Promise.resolve();

const styled = loadStylesheets(import.meta.url, ["camera"]);

// The store says whether the camera is on, as any picture that comes to the pad takes its place.
padChanged.listen(() => {
  if (!current || store.camera === current) return;
  const closing = current;
  current = undefined;
  closing.close();
});
document.addEventListener("visibilitychange", () => document.hidden && stopUnseen());
new ResizeObserver(() => find(".paper").clientWidth || stopUnseen()).observe(find(".paper"));

export async function toggleCamera() {
  await styled;
  if (store.camera) return stop();
  dismiss("problem");
  dismiss("hint");
  if (byTestId("why").getAttribute("aria-pressed") === "true") byTestId("why").click();
  current = new LiveCamera();
  setCamera(current);
  await current.open();
}

const stop = () => setCamera(undefined);

function stopUnseen() {
  if (!store.camera) return;
  stop();
  notify("hint", t("live.stopped"));
}

/** @implements {Camera} */
class LiveCamera {
  #lifetime = new AbortController();
  #lens = new Lens(() => this.#fail());
  #follower = new Follower(this.#lifetime.signal);
  /** The presses that have yet to be dealt with, the earliest first. @type {Burst[]} */
  #bursts = [];
  #choice = html("select", { "aria-label": t("camera.choose"), hidden: "" });
  #state = html("span", { role: "status" }, t("live.starting"));
  #detail = html("span");
  #shutter = html("button.primary", { onclick: () => this.takeStill() }, t("live.still"));
  #view = html(
    "div",
    { id: "live", "data-testid": "live" },
    this.#lens.video,
    html("p", this.#state, this.#detail),
    html("div.row", this.#shutter, html("button", { onclick: stop }, t("live.stop")), this.#choice),
  );
  #pace = "";

  constructor() {
    this.#choice.onchange = () => this.open(this.#choice.value);
    find("#seen").before(this.#view);
    showCameraIs("on");
    const timer = setInterval(() => this.#measurePace(), 1000);
    this.#lifetime.signal.addEventListener("abort", () => clearInterval(timer));
    requests = requests.then(() => this.#run());
  }

  /** Starts a camera, and lists the others if there are any. @param {string} [id] */
  async open(id) {
    const hadFocus = document.activeElement === this.#choice;
    this.#choice.disabled = this.#shutter.disabled = true; // so that no camera is left running
    try {
      const running = await this.#lens.open(id);
      const options = (await listCameras()).map(({ deviceId, label }, index) => {
        const name = label || t("camera.numbered", { number: index + 1 });
        return html("option", { value: deviceId, selected: deviceId === running }, name);
      });
      setChildren(fill(this.#choice, { hidden: options.length < 2 }), options);
      this.#choice.disabled = this.#shutter.disabled = false;
      if (hadFocus) this.#choice.focus();
      setText(this.#state, t("live.on"));
      this.#view.classList.add("on");
    } catch (error) {
      this.#fail(error);
    }
  }

  close() {
    if (this.#view.contains(document.activeElement)) find("#camera").focus();
    for (const burst of this.#bursts) burst.release();
    this.#lens.close();
    this.#view.remove();
    showCameraIs("off");
    this.#lifetime.abort();
  }

  /** @param {string} classId */
  gather(classId) {
    // One class gathers at a time, so that no frame goes to two.
    for (const earlier of this.#bursts) earlier.release();
    const burst = new Burst(classId, this.#lens.frame());
    this.#bursts.push(burst);
    return () => burst.release();
  }

  /** @type {Camera["hold"]} */
  hold = (classId, press) => hold(classId, press, (id) => this.gather(id));

  photo() {
    const data = this.#lens.frame()?.data;
    if (!data) return undefined;
    const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
    return new File([bytes], t("camera.photo"));
  }

  takeStill() {
    const file = this.photo();
    if (file) uploadQuery([file]);
    else stop();
  }

  /** Sends one frame at a time. A press that came just before the end is still dealt with. */
  async #run() {
    const capture = () => this.#lens.frame();
    while (!this.#lifetime.signal.aborted || this.#bursts.length) {
      const [burst] = this.#bursts;
      if (burst?.isDue) {
        if (!(await burst.step(capture))) this.#bursts.shift();
        this.#showDetail();
      } else if (!(await this.#follower.judge(capture))) await pause(REST_MILLISECONDS);
    }
  }

  /** Says how the last second went. */
  #measurePace() {
    const laps = this.#follower.laps.splice(0);
    const seconds = Math.round(Math.max(0, ...laps) / 1000);
    if (seconds > 1) this.#pace = t("live.slow", { seconds });
    else if (laps.length) this.#pace = t("live.rate", { count: laps.length });
    else if (results.late) this.#pace = t("live.late");
    else if (!this.#follower.isWaiting) this.#pace = results.answer ? t("live.unmoved") : "";
    this.#showDetail();
  }

  #showDetail() {
    setText(this.#detail, this.#bursts[0]?.status ?? this.#pace);
  }

  /** @param {unknown} [error] */
  #fail(error) {
    if (store.camera !== this) return;
    stop();
    const refused = error instanceof Error && error.name === "NotAllowedError";
    showError(t(refused ? "camera.refused" : error ? "camera.missing" : "live.lost"));
  }
}

/** @param {"on" | "off"} state */
function showCameraIs(state) {
  fill(find("#camera"), { "aria-pressed": String(state === "on") });
  setText(find(".query h2 span"), t(state === "on" ? "live.step" : "step.query"));
}
