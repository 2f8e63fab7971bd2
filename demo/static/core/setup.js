/** The server's limits, defaults and translations, which are fetched before anything starts. */

const address = new URL("../../setup.json", import.meta.url);
const chosen = new URLSearchParams(location.search).get("lang");
address.searchParams.set("language", [chosen, ...navigator.languages].join());

/** @type {Setup} */
export const setup = await (await fetch(address)).json();

/** @type {Metric[]} */
export const METRICS = ["euclidean", "cosine"];
