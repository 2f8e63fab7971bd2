/** Tells the server the support set, and sends it the pictures that it lacks. */

import { pause } from "../shell/dom.js";
import { notify } from "../shell/notices.js";
import { call } from "../shell/server.js";
import { setup } from "../shell/setup.js";
import { localMessage, t } from "../shell/text.js";
import { sendable } from "./pictures.js";
import { work } from "./work.js";

/**
 * @typedef {object} Task The support set, as the server holds it.
 * @property {string} key
 * @property {string} encoder
 * @property {object} settings
 * @property {import("./work.js").Class[]} classes Those with examples, by label.
 * @property {(import("./work.js").Example & {label: number})[]} scored Every example, as on the scoreboard.
 * @property {import("./work.js").Example[]} examples The same, less one that is on the pad.
 * @property {Record<string, number[]>} scoreboard
 * @property {{kind: string, usual: string, right: Record<string, number>, total: number,
 *   unavailable: string[]}} [choice] How `auto` chose the encoder.
 * @property {{about: string, labels: number[], example: number}[]} warnings What is amiss with the examples.
 */

export const PATIENCE_SECONDS = 30;
const BATCH = { first: 4, most: 64, milliseconds: 150, characters: 6e6 };

/** What the server calls each picture that it has embedded. */
export const keys = new WeakMap();
/** Pictures in which this encoder finds nothing, with the reason. */
export const refused = new Map();

/** A new encoder may have no translated name yet. */
export const encoderName = (name) => setup.text[`encoder.${name}`] ?? name;

/**
 * The classes that have examples, and those examples with their labels.
 * @param {import("./work.js").Class[]} listed
 * @param {(example: import("./work.js").Example) => boolean} keep
 */
export function numbered(listed, keep = () => true) {
  const classes = listed
    .map((entry) => ({ ...entry, examples: entry.examples.filter(keep) }))
    .filter((entry) => entry.examples.length);
  const scored = classes.flatMap((entry, label) => entry.examples.map((e) => ({ ...e, label })));
  return { classes, scored };
}

export const usable = (classes = work.classes) => numbered(classes, (e) => !refused.has(e.picture));

/** The index of the example that is on the pad, unless it is its class's only one; or -1. */
export const heldOutIn = ({ classes, scored }, id) =>
  scored.findIndex((example) => example.id === id && classes[example.label].examples.length > 1);

/** Resolves to the Task, or to null with fewer than two classes or once it is not `wanted()`. */
export async function describe(wanted) {
  while (wanted()) {
    // Refused pictures go too, as `auto` may choose an encoder that takes them.
    const [sent, onPad] = [numbered(work.classes), work.pad?.heldOut];
    if (sent.classes.length < 2) break;
    const heldOut = heldOutIn(sent, onPad);
    const request = {
      token: work.token,
      settings: work.settings,
      examples: sent.scored.map(({ label, picture }) => ({
        label,
        kind: picture.kind,
        drawn: Boolean(picture.strokes),
        key: keys.get(picture),
      })),
      held_out: heldOut < 0 ? null : heldOut,
    };
    const { loading, missing, ...reply } = await call("support", request, PATIENCE_SECONDS);
    const pictureAt = (index) => sent.scored[index].picture;
    if (loading) await showLoading(encoderName(reply.encoder), loading);
    else if (missing) await embed(reply.encoder, missing.map(pictureAt), wanted);
    else if (wanted()) {
      noteRefusals(reply, pictureAt);
      const kept = usable(sent.classes);
      const left = heldOutIn(kept, onPad);
      const examples = kept.scored.filter((_, index) => index !== left);
      return reply.key ? { ...reply, ...kept, settings: request.settings, examples } : null;
    }
  }
  return null;
}

function noteRefusals(reply, pictureAt) {
  const now = Object.entries(reply.refused).map(([n, why]) => [pictureAt(n), localMessage(why)]);
  if (now.some(([picture]) => !refused.has(picture))) {
    const encoder = encoderName(reply.encoder);
    notify("problem", t("example.refused", { encoder }), { tone: "problem" });
  }
  refused.clear();
  for (const [picture, why] of now) refused.set(picture, why);
}

async function showLoading(encoder, { done, total }) {
  const megabytes = { encoder, done: Math.round(done / 1e6), total: Math.round(total / 1e6) };
  const fetching = done < total;
  notify("preparing", t(fetching ? "encoder.downloading" : "encoder.loading", megabytes), {
    progress: fetching ? [done, total] : [0, 0],
  });
  await pause(150);
}

async function embed(encoder, pictures, wanted) {
  const began = performance.now();
  for (let done = 0, most = BATCH.first; done < pictures.length && wanted();) {
    const sent = performance.now();
    if (sent - began > 300) {
      const progress = [done, pictures.length];
      notify("preparing", t("encoder.embedding", { done, total: pictures.length }), { progress });
    }
    let size = 0;
    const batch = pictures.slice(done, done + most).filter((picture, index) => {
      size += picture.data?.length ?? 0;
      return size < BATCH.characters || !index;
    });
    const reply = await call("embed", {
      token: work.token,
      encoder,
      pictures: batch.map(sendable),
    });
    for (const [index, picture] of batch.entries()) keys.set(picture, reply.keys[index]);
    done += batch.length;
    // Requests stay short under any encoder, so that progress shows and others get their turn.
    if (performance.now() - sent < BATCH.milliseconds) most = Math.min(2 * most, BATCH.most);
  }
}
