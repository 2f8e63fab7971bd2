/** The API client. While the server is unreachable, a call waits, says so, and tries again. */

import { dismiss, notify } from "./page/notices.js";
import { setup } from "./setup.js";
import { pause } from "./signals.js";
import { t, translate } from "./text.js";

const ROOT = new URL("../../../playground/", import.meta.url);
/** The release of the page's files, which names their folder. */
const VERSION = import.meta.url.split("/").at(-3) ?? "";
const UNAVAILABLE = [408, 502, 503, 504];
const BUSY = 429;
/** The replies that only a reload gets past. @type {Record<number, string>} */
const NEEDS_RELOAD = { 401: "server.login", 412: "server.updated" };
/** A reply that breaks off this often is the request's fault, not the network's. */
const MOST_CUTS = 3;
// With x-page, a proxy keeps this page with one replica, even if a whole class has one address.
const POST = { method: "POST", headers: { "x-page": String(Math.random()), "x-version": VERSION } };

/** The server no longer holds what the request named. */
export class CacheMiss extends Error {}
/** The request cannot be answered, for the reason in the message. */
export class RequestError extends Error {}
/** The network failed, so the same request may yet work. */
class NetworkError extends Error {}

/** Throws if over a limit. @type {(limit: string, amount: number, name: Phrase) => void} */
export function checkLimit(limit, amount, name) {
  const { most, text } = setup.limits[limit];
  if (amount > most) throw new RequestError(t("error.over_limit", { name, limit: text }));
}

/**
 * Resolves to a route's reply. `timeout`, in seconds, is for quick routes, as a network can drop
 * without closing the connection. `code` is a room's.
 * @template {Route} R @template {RequestTo<R>} B @param {R} route @param {Exact<B, R>} body
 * @param {{timeout?: number, code?: string}} options @returns {Promise<Reply<R>>}
 */
export const call = (route, body, { timeout, code = "" } = {}) => {
  const path = route.replace("{code}", code);
  return post(path, body, async (reply) => parse(await overNetwork(reply.text())), timeout);
};

/** @type {<R extends Route>(route: R, body: RequestTo<R>) => Promise<Blob>} */
export const fetchFile = (route, body) => post(route, body, (reply) => overNetwork(reply.blob()));

/**
 * Resolves to every line of a streamed reply, and tells `onProgress` the lines so far.
 * @template {StreamRoute} R @param {R} route @param {RequestTo<R>} body
 * @param {(lines: StreamLine[]) => void} onProgress @returns {Promise<StreamLine[]>}
 */
export const fetchLines = (route, body, onProgress) =>
  post(route, body, async (reply) => {
    const reader = (reply.body ?? new Blob().stream())
      .pipeThrough(new TextDecoderStream())
      .getReader();
    const lines = [];
    let rest = "";
    const more = () => overNetwork(reader.read());
    for (let chunk = await more(); !chunk.done; chunk = await more()) {
      const pieces = (rest + chunk.value).split("\n");
      rest = pieces.pop() ?? "";
      lines.push(...pieces.map(parse));
      onProgress(lines);
    }
    if (!lines.at(-1)?.end) throw refusal(lines.at(-1), t("server.cut"));
    return lines;
  });

/** @param {import("./api.d.ts").ErrorReply | undefined} reply @param {string} otherwise */
const refusal = (reply, otherwise) => new RequestError(translate(reply?.phrase ?? otherwise));

/**
 * Posts a file or JSON until the server answers, and resolves to what `read` makes of the reply.
 * @template T @param {string} path @param {unknown} body
 * @param {(reply: Response) => Promise<T>} read @param {number} [timeout] @returns {Promise<T>}
 */
async function post(path, body, read, timeout) {
  const file = body instanceof File ? body : null;
  const json = file ? "" : JSON.stringify(body, wellFormed);
  const url = new URL(file ? `${path}?name=${encodeURIComponent(file.name)}` : path, ROOT);
  // A server that refuses a large body may hang up, which would look like being unreachable.
  checkLimit("UPLOAD_BYTES", file?.size ?? json.length, file?.name ?? t("server.request"));
  for (let wait = 250, cuts = 0; ; wait = Math.min(2 * wait, 1500)) {
    const signal = timeout ? AbortSignal.timeout(1000 * timeout) : null;
    let reply;
    try {
      reply = await overNetwork(fetch(url, { ...POST, body: file ?? json, signal }));
      if ([BUSY, ...UNAVAILABLE].includes(reply.status) || reply.status in NEEDS_RELOAD)
        throw new NetworkError();
      dismiss("away");
      if (reply.ok) return await read(reply);
      if (reply.status === 409) throw new CacheMiss();
      const failed = t("server.failed", { status: reply.status });
      throw refusal(await reply.json().catch(() => undefined), failed);
    } catch (error) {
      if (!(error instanceof NetworkError)) throw error;
      if (reply?.ok && ++cuts === MOST_CUTS) throw new RequestError(t("server.cut"));
      if (file) await checkReadable(file);
      showDelay(reply?.status ?? 0);
    }
    await pause(wait);
  }
}

/** Says why a request waits. @param {number} status The reply's, or 0 if none came. */
function showDelay(status) {
  const key = NEEDS_RELOAD[status] ?? (status === BUSY ? "server.busy" : "server.away");
  // The page never reloads by itself, as a person may be in the middle of a drawing.
  const actions = status in NEEDS_RELOAD ? { [t("server.reload")]: () => location.reload() } : {};
  if (!isShown("away", t(key))) notify("away", t(key), { tone: "problem", actions });
}

/** A notice is not replaced by its like, which would take the focus from its button. */
const isShown = (/** @type {string} */ topic, /** @type {string} */ message) =>
  document.querySelector(`.notice[data-topic="${topic}"] > span`)?.textContent === message;

/** @type {<T>(step: Promise<T>) => Promise<T>} */
const overNetwork = (step) => step.catch(() => Promise.reject(new NetworkError()));

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new RequestError(t("server.garbled"));
  }
}

/** @param {string} _key @param {unknown} value */
const wellFormed = (_key, value) => (typeof value === "string" ? value.toWellFormed() : value);

/** Rejects if a file has moved since it was chosen, which looks like a network failure. */
const checkReadable = (/** @type {File} */ file) =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => Promise.reject(new RequestError(t("file.unreadable", file))));
