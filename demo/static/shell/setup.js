/** What demo/opening.py tells the page. */
export const setup = await (await fetch(new URL("../setup.json", import.meta.url))).json();
