/** Calls to demo/routes.py. While the server is away they wait, say so, and try again. */

import { pause } from "./dom.js";
import { dismiss, notify } from "./notices.js";
import { setup } from "./setup.js";
import { localMessage, t } from "./text.js";

const ROOT = new URL("../../playground/", import.meta.url);
const AWAY = [408, 502, 503, 504];
const BUSY = 429;
/** A reply that breaks off this often is the request's fault, not the network's. */
const MOST_CUTS = 3;
// The header lets a proxy keep this page with one replica, even if a whole class has one address.
const POST = { method: "POST", headers: { "x-page": String(Math.random()) } };

/** The server no longer holds what the request named. */
export class Forgotten extends Error {}
/** The request cannot be answered, for the reason in the message. */
export class Refused extends Error {}
/** The network failed, so the same request may yet work. */
class Unreachable extends Error {}

export function checkLimit(name, amount, subject) {
  const { most, text } = setup.limits[name];
  if (amount > most) throw new Refused(t("limit", { subject, limit: localMessage(text) }));
}

/** `seconds` is for quick routes: a network can drop without closing the connection. */
export const call = (route, body, seconds) =>
  persist(route, body, async (reply) => parse(await overNetwork(reply.text())), seconds);

export const fetchFile = (route, body) =>
  persist(route, body, (reply) => overNetwork(reply.blob()));

/** Resolves to every line of a streamed reply, telling `onProgress` those so far. */
export const fetchLines = (route, body, onProgress) =>
  persist(route, body, async (reply) => {
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    const lines = [];
    let rest = "";
    const more = () => overNetwork(reader.read());
    for (let chunk = await more(); !chunk.done; chunk = await more()) {
      const pieces = (rest + chunk.value).split("\n");
      rest = pieces.pop();
      lines.push(...pieces.map(parse));
      onProgress(lines);
    }
    if (!lines.at(-1)?.end) throw new Refused(lines.at(-1)?.error ?? t("server.cut"));
    return lines;
  });

async function persist(route, body, read, seconds) {
  const payload = body instanceof Blob ? body : JSON.stringify(body, wellFormed);
  // A server that refuses a large body may hang up, which would look like being away.
  const size = payload instanceof Blob ? payload.size : payload.length;
  checkLimit("UPLOAD_BYTES", size, body.name ?? t("server.request"));
  for (let wait = 250, cuts = 0; ; wait = Math.min(2 * wait, 1500)) {
    const signal = seconds && AbortSignal.timeout(1000 * seconds);
    let reply;
    try {
      reply = await overNetwork(fetch(new URL(route, ROOT), { ...POST, body: payload, signal }));
      if (reply.status === BUSY || AWAY.includes(reply.status)) throw new Unreachable();
      dismiss("away");
      if (reply.ok) return await read(reply);
      if (reply.status === 409) throw new Forgotten();
      const { error } = await reply.json().catch(() => ({}));
      throw new Refused(error ?? t("server.failed", { status: reply.status }));
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      if (reply?.ok && ++cuts === MOST_CUTS) throw new Refused(t("server.cut"));
      await checkReadable(body);
      notify("away", t(reply?.status === BUSY ? "server.busy" : "server.away"), {
        tone: "problem",
      });
    }
    await pause(wait);
  }
}

const overNetwork = (step) => step.catch(() => Promise.reject(new Unreachable()));

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refused(t("server.garbled"));
  }
}

const wellFormed = (_key, value) => (typeof value === "string" ? value.toWellFormed() : value);

/** A file that was moved after being chosen fails just as a network does. */
async function checkReadable(body) {
  if (!(body instanceof File)) return;
  await body
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Refused(t("file.unreadable", { name: body.name }));
    });
}
