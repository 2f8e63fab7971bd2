/** Tells the server the support set, and sends it the pictures that it lacks. */

import { call } from "./client.js";
import { notify } from "./page/notices.js";
import { toPayload } from "./pictures.js";
import { setup } from "./setup.js";
import { pause } from "./signals.js";
import { allExamples, classWithId, store } from "./store/store.js";
import { t, translate } from "./text.js";

/** @typedef {(message: string, progress: number[]) => void} OnProgress */

export const TIMEOUT_SECONDS = 30;
const BATCH = { first: 4, firstDrawings: 32, most: 64, milliseconds: 150, characters: 6e6 };

/** The server's key for each picture that it has embedded. @type {WeakMap<Picture, string>} */
export const pictureKeys = new WeakMap();
/**
 * The pictures in which this encoder finds nothing, each with the reason.
 * @type {Map<Picture, string>}
 */
export const refused = new Map();

/** Translates an encoder's name. A timm model's is too long to show. @param {string} name */
export const encoderName = (name) => setup.text[`encoder.${name}`] ?? name.split("/")[0];

/** Returns a task's classes by label, with today's names. @param {{classes: ClassInfo[]}} task */
export const classesOf = (task) => task.classes.map((entry) => classWithId(entry.id) ?? entry);

/**
 * Returns the classes that have examples, and those examples with their labels.
 * @param {Class[]} all @param {(example: Example) => boolean} keep
 */
export function labelExamples(all, keep = () => true) {
  const classes = all
    .map((entry) => ({ ...entry, examples: entry.examples.filter(keep) }))
    .filter((entry) => entry.examples.length);
  const scored = classes.flatMap((entry, label) => entry.examples.map((e) => ({ ...e, label })));
  return { classes, scored };
}

/** Labels the examples as `labelExamples` does, without those that the encoder refuses. */
export const usableExamples = (classes = store.classes) =>
  labelExamples(classes, (e) => !refused.has(e.picture));

/**
 * Returns the index of the example on the pad, or -1 if there is none or its class has no other.
 * @param {Pick<Task, "classes" | "scored">} task @param {string} [id]
 */
export const heldOutIndex = ({ classes, scored }, id) =>
  scored.findIndex((example) => example.id === id && classes[example.label].examples.length > 1);

/** @type {Promise<void> | undefined} */
let earlyDrawings;

/** Sends one batch of drawings before any task asks for them, if `drawing` is likely to read them. */
export function embedDrawingsEarly() {
  if (!["auto", "drawing"].includes(store.settings.encoder)) return;
  const drawn = allExamples().flatMap(({ picture }) => (picture.strokes ? [picture] : []));
  const [always, ignore] = [() => true, () => {}];
  // The task meets any error again, and shows it.
  earlyDrawings = embed("drawing", drawn.slice(0, BATCH.firstDrawings), always, ignore).catch(
    ignore,
  );
}

/**
 * Resolves to the task, or to null with fewer than two classes or once it is not `wanted()`.
 * @param {() => boolean} wanted @returns {Promise<Task | null>}
 */
export async function prepareTask(wanted) {
  await earlyDrawings;
  while (wanted()) {
    // Refused pictures go too, as `auto` may choose an encoder that takes them.
    const [sent, onPad] = [labelExamples(store.classes), store.pad?.heldOut];
    if (sent.classes.length < 2) break;
    const heldOut = heldOutIndex(sent, onPad);
    const request = { ...supportRequest(sent.scored), held_out: heldOut < 0 ? null : heldOut };
    const reply = await call("support", request, { timeout: TIMEOUT_SECONDS });
    const pictures = sent.scored.map(({ picture }) => picture);
    if (!("key" in reply)) {
      await supply(reply, pictures, wanted, (message, progress) =>
        notify("preparing", message, { progress }),
      );
    } else if (wanted()) {
      noteRefusals(reply, pictures);
      if (!reply.key) break;
      const kept = usableExamples(sent.classes);
      const left = heldOutIndex(kept, onPad);
      const examples = kept.scored.filter((_, index) => index !== left);
      return { ...reply, ...kept, key: reply.key, settings: request.settings, examples };
    }
  }
  return null;
}

/** Describes examples to the server, without their pictures. @param {Task["scored"]} examples */
export const supportRequest = (examples, settings = store.settings) => ({
  token: store.token,
  settings,
  examples: examples.map(({ label, picture }) => ({
    label,
    kind: picture.kind,
    drawn: Boolean(picture.strokes),
    key: pictureKeys.get(picture),
  })),
});

/**
 * Gives the server what it waits for: time to load the encoder, or the pictures that it lacks.
 * @param {import("./api").WaitingReply} reply @param {Picture[]} pictures
 * @param {() => boolean} wanted @param {OnProgress} onProgress
 */
export const supply = ({ encoder, loading, missing = [] }, pictures, wanted, onProgress) =>
  loading
    ? showLoading(encoderName(encoder), loading, onProgress)
    : embed(
        encoder,
        missing.map((n) => pictures[n]),
        wanted,
        onProgress,
      );

/** @param {import("./api").SupportReply} reply @param {Picture[]} pictures */
function noteRefusals(reply, pictures) {
  const now = Object.entries(reply.refused);
  if (now.some(([index]) => !refused.has(pictures[+index])))
    notify("problem", t("example.refused", { encoder: encoderName(reply.encoder) }), {
      tone: "problem",
    });
  refused.clear();
  for (const [index, why] of now) refused.set(pictures[+index], translate(why));
}

/**
 * @param {string} encoder @param {{done: number, total: number}} progress
 * @param {OnProgress} onProgress
 */
async function showLoading(encoder, { done, total }, onProgress) {
  const megabytes = { encoder, done: Math.round(done / 1e6), total: Math.round(total / 1e6) };
  if (done < total) onProgress(t("encoder.downloading", megabytes), [done, total]);
  else onProgress(t("encoder.loading", megabytes), [0, 0]);
  await pause(150);
}

/**
 * Sends pictures to be embedded, in batches, and notes their keys.
 * @param {Settings["encoder"]} encoder @param {Picture[]} pictures @param {() => boolean} wanted
 * @param {OnProgress} onProgress
 */
async function embed(encoder, pictures, wanted, onProgress) {
  const began = performance.now();
  const first = encoder === "drawing" ? BATCH.firstDrawings : BATCH.first;
  for (let done = 0, most = first; done < pictures.length && wanted();) {
    const sent = performance.now();
    if (sent - began > 300) {
      const total = pictures.length;
      onProgress(t("encoder.embedding", { done, total }), [done, total]);
    }
    let size = 0;
    const batch = pictures.slice(done, done + most).filter((picture, index) => {
      size += picture.data?.length ?? 0;
      return size < BATCH.characters || !index;
    });
    const reply = await call("embed", {
      token: store.token,
      encoder,
      pictures: batch.map(toPayload),
    });
    for (const [index, picture] of batch.entries()) pictureKeys.set(picture, reply.keys[index]);
    done += batch.length;
    // Requests stay short under any encoder, so that progress shows and others get their turn.
    if (performance.now() - sent < BATCH.milliseconds) most = Math.min(2 * most, BATCH.most);
  }
}
