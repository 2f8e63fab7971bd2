/** A student in a room: its state, and an outbox that empties only as the teacher stores it. */

import { guarded } from "../playground/actions.js";
import { judgeBy, refreshAnswer } from "../playground/insight.js";
import { sendable } from "../playground/pictures.js";
import { listed, newId, nextOrder, put, recorded, work } from "../playground/work.js";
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
  classes = [];
  round = "examples";
  delivered = 0;
  #revision = null;
  #wake = () => {};

  constructor(code, leaving) {
    Object.assign(this, { code, leaving });
    judgeBy(this);
    leaving.addEventListener("abort", () => judgeBy(null));
    this.#follow();
  }

  get waiting() {
    return outbox().filter(({ code }) => code === this.code);
  }

  send = guarded(async (entry) => {
    if (!work.pad) return notify("hint", t("student.nothing"), { seconds: 4 });
    checkLimit("OUTBOX", outbox().length + 1, t("student.another"));
    const { code, round } = this;
    const { picture } = work.pad;
    const record = { code, round, classId: entry.sentAs, picture, order: nextOrder() };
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
    const { state, stored = [], queued = [], revision = null } = reply;
    // The classes stay while the room is away, so that pictures can still be put in the outbox.
    if (reply.classes) [this.classes, this.round] = [reply.classes.map(asRoomClass), reply.round];
    this.state = state;
    this.delivered += stored.length;
    if (stored.length) put(stored.map((id) => [`outbox:${id}`, undefined]));
    if (revision !== this.#revision) refreshAnswer();
    this.#revision = revision;
    this.changed.fire();
    if (state !== "open") return;
    for (const item of waiting.filter(({ id }) => !stored.includes(id) && !queued.includes(id)))
      if (recorded(`outbox:${item.id}`) && !(await this.#offer(item))) return;
  }

  /** Resolves to whether the server has room for more. */
  async #offer({ id, ...record }) {
    const { classId, round, picture } = record;
    try {
      const fields = { id, class_id: classId, round, picture: sendable(picture) };
      return (await this.#call("send", fields, PATIENCE_SECONDS.sending)).queued;
    } catch (error) {
      put([[`outbox:${id}`, { ...record, problem: sentence(error) }]]);
      complain(error);
      return true;
    }
  }
}
