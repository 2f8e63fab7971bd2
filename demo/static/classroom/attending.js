/** A student in a room: its state, and an outbox that empties only as the teacher stores it. */

import { guarded } from "../playground/actions.js";
import { readPicture } from "../playground/importing.js";
import { judgeBy, refreshAnswer } from "../playground/insight.js";
import { sendable } from "../playground/pictures.js";
import { listed, newId, nextOrder, previewPad, put, recorded, work } from "../playground/work.js";
import { pause, signal } from "../shell/dom.js";
import { complain, notify, sentence } from "../shell/notices.js";
import { call, checkLimit } from "../shell/server.js";
import { t } from "../shell/text.js";

const BEAT = 1000; // milliseconds
const PATIENCE_SECONDS = { asking: 10, sending: 120 };

export const outbox = () => listed("outbox");

/** Apart from this browser's own classes, whose ids a teacher's may share. */
const asRoomClass = (entry) => ({ ...entry, id: `room-${entry.id}`, sentAs: entry.id });

export class Attendance {
  changed = signal();
  /** "open", "locked", "blocked", "full" or "absent"; null until the server has said. */
  state = null;
  #revision = null;
  #ready = false;
  /** @type {(value?: unknown) => void} */
  #wake = () => {};

  constructor(code, leaving) {
    const { classes = [], round = "examples" } = recorded(`attended:${code}`) ?? {};
    this.code = code;
    this.leaving = leaving;
    this.classes = classes;
    this.round = round;
    judgeBy(this);
    leaving.addEventListener("abort", () => judgeBy(null));
    this.#follow();
  }

  get waiting() {
    return outbox().filter(({ code }) => code === this.code);
  }

  get delivered() {
    return recorded(`attended:${this.code}`)?.delivered ?? 0;
  }

  /** The key of the phrase that says why the room gives no verdicts, or null if it does. */
  get hint() {
    if (this.state === "open") return this.#ready ? null : "hint.room";
    return this.state ? `hint.room.${this.state}` : "student.joining";
  }

  send = guarded(async (entry) => {
    const { pad, upload } = work;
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
    const reply = await this.#call("decide", { picture: sendable(picture) });
    return reply.classes ? { ...reply, task: { classes: reply.classes.map(asRoomClass) } } : null;
  }

  #call(action, fields, seconds = PATIENCE_SECONDS.asking) {
    return call(`room/${this.code}/${action}`, { token: work.token, ...fields }, seconds);
  }

  async #follow() {
    while (!this.leaving.aborted) {
      const woken = new Promise((wake) => (this.#wake = wake));
      await this.#exchange().catch(complain);
      await Promise.race([woken, pause(this.waiting.length ? BEAT / 2 : BEAT)]);
    }
  }

  async #exchange() {
    const waiting = this.waiting.filter(({ problem }) => !problem);
    const reply = await this.#call("attend", { waiting: waiting.map(({ id }) => id) });
    if (this.leaving.aborted) return;
    const { state, stored = [], queued = [], revision = null, ready = false } = reply;
    // The classes stay while the room is away, so that pictures can still be put in the outbox.
    // They are a new list each time, which is what makes the verdicts' view show the hint again.
    this.classes = reply.classes?.map(asRoomClass) ?? [...this.classes];
    [this.round, this.state, this.#ready] = [reply.round ?? this.round, state, ready];
    this.#remember(stored.filter((id) => recorded(`outbox:${id}`)));
    if (`${state} ${revision}` !== this.#revision) refreshAnswer();
    this.#revision = `${state} ${revision}`;
    this.changed.fire();
    if (state !== "open") return;
    for (const item of waiting.filter(({ id }) => !stored.includes(id) && !queued.includes(id)))
      if (recorded(`outbox:${item.id}`) && !(await this.#offer(item.id))) return;
  }

  /** Lets go of the pictures that the teacher has stored, and keeps what a reload will need. */
  #remember(stored) {
    const { code, classes, round, delivered } = this;
    const record = { classes, round, delivered: delivered + stored.length };
    if (!classes.length && !stored.length) return;
    if (JSON.stringify(record) === JSON.stringify(recorded(`attended:${code}`))) return;
    put([[`attended:${code}`, record], ...stored.map((id) => [`outbox:${id}`, undefined])]);
  }

  /** Resolves to whether the server has room for more. */
  async #offer(id) {
    const key = `outbox:${id}`;
    // The student may delete the picture while a request is waiting.
    const update = (fields) => recorded(key) && put([[key, { ...recorded(key), ...fields }]]);
    try {
      const { file } = recorded(key);
      if (file)
        update({ file: undefined, picture: await readPicture(new File([file.bytes], file.name)) });
      if (!recorded(key)) return true;
      const { classId, round, picture } = recorded(key);
      const fields = { id, class_id: classId, round, picture: sendable(picture) };
      return (await this.#call("send", fields, PATIENCE_SECONDS.sending)).queued;
    } catch (error) {
      update({ problem: sentence(error) });
      complain(error);
      return true;
    }
  }
}
