/** The server's limits, defaults and translations, which are fetched before anything starts. */

// The HTML names the address, so that the browser has begun to fetch it.
const { href } = /** @type {HTMLLinkElement} */ (document.querySelector("link#setup"));

/** @type {Setup} */
export const setup = await (await fetch(href)).json();

/** @type {Metric[]} */
export const METRICS = ["euclidean", "cosine"];
