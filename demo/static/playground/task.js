/** Tells the server the support set, and sends it the pictures that it lacks. */

import { pause } from "../shell/dom.js";
import { notify } from "../shell/notices.js";
import { call } from "../shell/server.js";
import { localMessage, t } from "../shell/text.js";
import { sendable } from "./pictures.js";
import { work } from "./work.js";

/**
 * @typedef {object} Task The support set, as the server holds it.
 * @property {string} key
 * @property {string} encoder
 * @property {object} settings
 * @property {import("./work.js").Class[]} classes Those with examples, by label.
 * @property {import("./work.js").Example[]} scored Every example, as on the scoreboard.
 * @property {import("./work.js").Example[]} examples The same, less one that is on the pad.
 * @property {Record<string, number[]>} scoreboard
 */

export const PATIENCE_SECONDS = 30;
const BATCH = { first: 4, most: 64, milliseconds: 150, characters: 6e6 };

/** What the server calls each picture that it has embedded. */
export const keys = new WeakMap();
/** Pictures in which this encoder finds nothing, with the reason. */
export const refused = new Map();

export function usable() {
  const classes = work.classes
    .map((entry) => ({
      ...entry,
      examples: entry.examples.filter((e) => !refused.has(e.picture)),
    }))
    .filter((entry) => entry.examples.length);
  const scored = classes.flatMap((entry, label) => entry.examples.map((e) => ({ ...e, label })));
  const heldOut = scored.findIndex(
    (example) => example.id === work.pad?.heldOut && classes[example.label].examples.length > 1,
  );
  return { classes, scored, heldOut };
}

/** Resolves to the Task, or to null with fewer than two classes or once it is not `wanted()`. */
export async function describe(wanted) {
  while (wanted()) {
    const { classes, scored, heldOut } = usable();
    if (classes.length < 2) break;
    const request = {
      token: work.token,
      settings: work.settings,
      examples: scored.map(({ label, picture }) => ({
        label,
        kind: picture.kind,
        key: keys.get(picture),
      })),
      held_out: heldOut < 0 ? null : heldOut,
    };
    const { loading, missing, ...reply } = await call("support", request, PATIENCE_SECONDS);
    if (loading) await showLoading(reply.encoder, loading);
    else if (missing)
      await embed(
        reply.encoder,
        missing.map((n) => scored[n].picture),
        wanted,
      );
    else {
      const examples = scored.filter((_, index) => index !== heldOut);
      return { ...reply, settings: request.settings, classes, scored, examples };
    }
  }
  return null;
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
    const batch = pictures
      .slice(done, done + most)
      .filter((picture, index) => (size += picture.data?.length ?? 0) < BATCH.characters || !index);
    const reply = await call("embed", {
      token: work.token,
      encoder,
      pictures: batch.map(sendable),
    });
    batch.forEach((picture, index) => {
      const key = reply.keys[index];
      keys.set(picture, key);
      // Not if the encoder has changed meanwhile: another may well take it.
      if (!(key in reply.errors && wanted())) return;
      refused.set(picture, localMessage(reply.errors[key]));
      notify("problem", t("example.refused", { encoder }), { tone: "problem" });
    });
    done += batch.length;
    // Requests stay short under any encoder, so that progress shows and others get their turn.
    if (performance.now() - sent < BATCH.milliseconds) most = Math.min(2 * most, BATCH.most);
  }
}
