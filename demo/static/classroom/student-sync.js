/** A student in a room: its state, and an outbox that empties only as the teacher stores it. */

import { reportingErrors } from "../playground/actions.js";
import { readPicture } from "../playground/importing.js";
import { setRoomClassifier, refreshAnswer } from "../playground/insight.js";
import { toPayload } from "../playground/pictures.js";
import { listRecords, newId, nextOrder, previewPad, put, getRecord, store } from "../playground/work.js";
import { pause, signal } from "../shell/dom.js";
import { showError, notify, errorText } from "../shell/notices.js";
import { call, checkLimit } from "../shell/server.js";
import { t } from "../shell/text.js";

const POLL_MILLISECONDS = 1000; // milliseconds
const TIMEOUT_SECONDS = { asking: 10, sending: 120 };

export const outbox = () => listRecords("outbox");

/** Apart from this browser's own classes, whose ids a teacher's may share. */
const asRoomClass = (entry) => ({ ...entry, id: `room-${entry.id}`, sentAs: entry.id });

export class StudentSync {
  changed = signal();
  /** "open", "locked", "blocked", "full" or "absent"; null until the server has said. */
  state = null;
  #revision = null;
  #ready = false;
  /** @type {(value?: unknown) => void} */
  #wake = () => {};

  constructor(code, lifetime) {
    const { classes = [], round = "examples" } = getRecord(`attended:${code}`) ?? {};
    this.code = code;
    this.lifetime = lifetime;
    this.classes = classes;
    this.round = round;
    setRoomClassifier(this);
    lifetime.addEventListener("abort", () => setRoomClassifier(null));
    this.#follow();
  }

  get waiting() {
    return outbox().filter(({ code }) => code === this.code);
  }

  get delivered() {
    return getRecord(`attended:${this.code}`)?.delivered ?? 0;
  }

  /** The key of the phrase that says why the room gives no verdicts, or null if it does. */
  get hint() {
    if (this.state === "open") return this.#ready ? null : "hint.room";
    return this.state ? `hint.room.${this.state}` : "student.joining";
  }

  send = reportingErrors(async (entry) => {
    const { pad, upload } = store;
    if (!pad && !upload) return notify("hint", t("student.nothing"), { seconds: 4 });
    checkLimit("OUTBOX", outbox().length + 1, t("student.another"));
    const record = {
      code: this.code,
      round: this.round,
      classId: entry.sentAs,
      order: nextOrder(),
    };
    previewPad();
    // The bytes, rather than the File: that may be moved, and Safari cannot always store one.
    if (upload) record.file = { name: upload.file.name, bytes: await upload.file.arrayBuffer() };
    else record.picture = pad.picture;
    await put([
      [`outbox:${newId()}`, record],
      ["pad", undefined],
    ]);
    this.#wake();
  });

  /** Resolves to what the playground's views show, or null while the room has no prototypes. */
  async decide(picture) {
    const reply = await this.#call("decide", { picture: toPayload(picture) });
    return reply.classes ? { ...reply, task: { classes: reply.classes.map(asRoomClass) } } : null;
  }

  #call(action, fields, seconds = TIMEOUT_SECONDS.asking) {
    return call(`room/${this.code}/${action}`, { token: store.token, ...fields }, seconds);
  }

  async #follow() {
    while (!this.lifetime.aborted) {
      const woken = new Promise((wake) => (this.#wake = wake));
      await this.#exchange().catch(showError);
      await Promise.race([woken, pause(this.waiting.length ? POLL_MILLISECONDS / 2 : POLL_MILLISECONDS)]);
    }
  }

  async #exchange() {
    const waiting = this.waiting.filter(({ problem }) => !problem);
    const reply = await this.#call("attend", { waiting: waiting.map(({ id }) => id) });
    if (this.lifetime.aborted) return;
    const { state, stored = [], queued = [], revision = null, ready = false } = reply;
    // The classes stay while the room is away, so that pictures can still be put in the outbox.
    // They are a new list each time, which is what makes the verdicts' view show the hint again.
    this.classes = reply.classes?.map(asRoomClass) ?? [...this.classes];
    [this.round, this.state, this.#ready] = [reply.round ?? this.round, state, ready];
    this.#remember(stored.filter((id) => getRecord(`outbox:${id}`)));
    if (`${state} ${revision}` !== this.#revision) refreshAnswer();
    this.#revision = `${state} ${revision}`;
    this.changed.fire();
    if (state !== "open") return;
    for (const item of waiting.filter(({ id }) => !stored.includes(id) && !queued.includes(id)))
      if (getRecord(`outbox:${item.id}`) && !(await this.#offer(item.id))) return;
  }

  /** Lets go of the pictures that the teacher has stored, and keeps what a reload will need. */
  #remember(stored) {
    const { code, classes, round, delivered } = this;
    const record = { classes, round, delivered: delivered + stored.length };
    if (!classes.length && !stored.length) return;
    if (JSON.stringify(record) === JSON.stringify(getRecord(`attended:${code}`))) return;
    put([[`attended:${code}`, record], ...stored.map((id) => [`outbox:${id}`, undefined])]);
  }

  /** Resolves to whether the server has room for more. */
  async #offer(id) {
    const key = `outbox:${id}`;
    // The student may delete the picture while a request is waiting.
    const update = (fields) => getRecord(key) && put([[key, { ...getRecord(key), ...fields }]]);
    try {
      const { file } = getRecord(key);
      if (file)
        update({ file: undefined, picture: await readPicture(new File([file.bytes], file.name)) });
      if (!getRecord(key)) return true;
      const { classId, round, picture } = getRecord(key);
      const fields = { id, class_id: classId, round, picture: toPayload(picture) };
      return (await this.#call("send", fields, TIMEOUT_SECONDS.sending)).queued;
    } catch (error) {
      update({ problem: errorText(error) });
      showError(error);
      return true;
    }
  }
}
