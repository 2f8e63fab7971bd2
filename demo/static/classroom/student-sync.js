/** A student in a room: its state, and an outbox that empties only as the teacher stores it. */

import { call, checkLimit } from "../core/client.js";
import { readPicture } from "../core/files.js";
import { errorText, notify, reportingErrors, showError } from "../core/page/notices.js";
import { toPayload } from "../core/pictures.js";
import { refreshAnswer, setRoomClassifier } from "../core/results.js";
import { ifChanged, pause, signal } from "../core/signals.js";
import {
  deletion,
  getRecord,
  listRecords,
  newId,
  nextOrder,
  previewPad,
  put,
  store,
} from "../core/store/store.js";
import { t } from "../core/text.js";
import { room } from "./room.js";

const POLL_MILLISECONDS = 1000;
const TIMEOUT_SECONDS = { asking: 10, sending: 120 };

export const outbox = () => listRecords("outbox");

/**
 * Gives a room's class an id of its own, as this browser's classes may share the teacher's ids.
 * @param {ClassInfo} entry
 */
const asRoomClass = (entry) => ({ ...entry, id: `room-${entry.id}`, sentAs: entry.id });

export class StudentSync {
  changed = signal();
  /** @type {"joining" | Reply<"room/{code}/attend">["state"]} */
  state = "joining";
  /** The version of the teacher's board, and whether it has prototypes. */
  #board = { revision: -1, ready: false };
  #followBoard = ifChanged(() => [this.state, this.#board.revision], refreshAnswer);
  #queued = signal();

  /** @param {string} code @param {AbortSignal} lifetime */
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

  get revision() {
    return this.#board.revision;
  }

  /** Returns the key of the phrase that says why the room gives no verdicts, or null if it does. */
  get hint() {
    if (this.state === "open") return this.#board.ready ? null : "hint.room";
    return this.state === "joining" ? "student.joining" : `hint.room.${this.state}`;
  }

  /** Moves the pad's picture to the outbox. @type {Action<[RoomClass]>} */
  send = reportingErrors(async (entry) => {
    const { pad, upload, camera } = store;
    const file = upload?.file ?? camera?.photo();
    if (!pad && !file) return notify("hint", t("student.nothing"), { seconds: 4 });
    checkLimit("OUTBOX", outbox().length + 1, t("student.another"));
    /** @type {OutboxRecord} */
    const record = {
      code: this.code,
      round: this.round,
      classId: entry.sentAs,
      order: nextOrder(),
    };
    previewPad();
    // The bytes are stored, as a File may be moved, and Safari cannot always store one.
    if (file) record.file = { name: file.name, bytes: await file.arrayBuffer() };
    else record.picture = pad?.picture;
    await put([[`outbox:${newId()}`, record], deletion("pad")]);
    this.#queued.fire();
  });

  /**
   * Resolves to an answer, or to null while the room has no prototypes.
   * @type {RoomClassifier["decide"]}
   */
  decide = async (picture, route = "decide") => {
    const request = { token: store.token, picture: toPayload(picture) };
    const reply = await call(`room/{code}/${route}`, request, this.#options());
    const { verdicts, classes, plane, seen, unfamiliar, foreign } = reply;
    if (!verdicts) return null;
    const task = { classes: classes.map(asRoomClass), encoder: reply.encoder };
    return { verdicts, plane, seen, unfamiliar, foreign, picture, task };
  };

  #options(timeout = TIMEOUT_SECONDS.asking) {
    return { code: this.code, timeout };
  }

  async #follow() {
    while (!this.lifetime.aborted) {
      const queued = this.#queued.next();
      await this.#exchange().catch(showError);
      await Promise.race([
        queued,
        pause(this.waiting.length ? POLL_MILLISECONDS / 2 : POLL_MILLISECONDS),
      ]);
    }
  }

  async #exchange() {
    const waiting = this.waiting.filter(({ problem }) => !problem);
    const request = { token: store.token, waiting: waiting.map(({ id }) => id) };
    const reply = await call("room/{code}/attend", request, this.#options());
    if (this.lifetime.aborted) return;
    const { state, stored = [], queued = [], revision = -1, ready = false } = reply;
    // The classes stay while the room is away, so that pictures can still be put in the outbox.
    this.classes = reply.classes?.map(asRoomClass) ?? this.classes;
    [this.round, this.state, this.#board] = [reply.round ?? this.round, state, { revision, ready }];
    this.#remember(stored.filter((id) => getRecord(`outbox:${id}`)));
    this.#followBoard();
    this.changed.fire();
    if (state !== "open") return;
    for (const item of waiting.filter(({ id }) => !stored.includes(id) && !queued.includes(id)))
      if (!(await this.#offer(item.id))) return;
  }

  /**
   * Deletes the pictures that the teacher has stored, and stores what a reload will need.
   * @param {string[]} stored
   */
  #remember(stored) {
    const { code, classes, round, delivered } = this;
    const record = { classes, round, delivered: delivered + stored.length };
    if (!classes.length && !stored.length) return;
    if (JSON.stringify(record) === JSON.stringify(getRecord(`attended:${code}`))) return;
    put([[`attended:${code}`, record], ...stored.map((id) => deletion(`outbox:${id}`))]);
  }

  /**
   * Sends a picture from the outbox. Resolves to whether the server has room for more.
   * @param {string} id
   */
  async #offer(id) {
    // The student may delete the picture while a request is waiting.
    const current = () => getRecord(`outbox:${id}`);
    /** @param {Partial<OutboxRecord>} fields */
    const update = (fields) => current() && put([[`outbox:${id}`, { ...current(), ...fields }]]);
    try {
      const file = current()?.file;
      if (file)
        update({ file: undefined, picture: await readPicture(new File([file.bytes], file.name)) });
      const record = current();
      if (!record?.picture) return true;
      const { classId, round, picture } = record;
      const request = {
        token: store.token,
        id,
        class_id: classId,
        round,
        picture: toPayload(picture),
      };
      return (await call("room/{code}/send", request, this.#options(TIMEOUT_SECONDS.sending)))
        .queued;
    } catch (error) {
      update({ problem: errorText(error) });
      showError(error);
      return true;
    }
  }
}
