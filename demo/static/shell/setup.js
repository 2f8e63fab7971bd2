/** What demo/opening.py and demo/languages.py tell the page. */

const address = new URL("../setup.json", import.meta.url);
const chosen = new URLSearchParams(location.search).get("lang");
address.searchParams.set("language", [chosen, ...navigator.languages].join());

export const setup = await (await fetch(address)).json();
