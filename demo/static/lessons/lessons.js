/** The Lessons tab: its contents, and the lesson that the address names. */

import { call } from "../core/client.js";
import { fill, find, html, loadStylesheets } from "../core/dom.js";
import { showError } from "../core/page/notices.js";
import { setup } from "../core/setup.js";
import { t } from "../core/text.js";
import { addressOf, lessonInAddress } from "./address.js";
import { article } from "./article.js";

/** The style sheets, in the order of the cascade. */
const SHEETS = ["controls", "table", "scenes", "plot", "lessons", "words", "closing"];

const { language } = setup;
const [{ lessons }] = await Promise.all([
  call("lessons", { language }),
  loadStylesheets(import.meta.url, SHEETS),
]);
const links = lessons.map(({ name, title }, index) => {
  const attributes = { href: `#lessons/${name}`, "data-testid": "lesson-link", title };
  const link = html("a", attributes, html("b", `${index + 1}`), html("span", title));
  return fill(link, { onclick: (event) => resume(event, name) });
});
const reader = html("div.reader");
find("#lessons").append(html("nav", { "aria-label": t("tab.lessons") }, links), reader);

/**
 * Goes back to a lesson as it was left, on a plain click.
 * @param {MouseEvent} event @param {string} name
 */
function resume(event, name) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (name !== lessonInAddress()) location.hash = addressOf(name);
}

let lifetime = new AbortController();

export async function followAddress() {
  lifetime.abort();
  lifetime = new AbortController();
  const { signal } = lifetime;
  const hadFocus = reader.contains(document.activeElement);
  reader.replaceChildren();
  if (lessonInAddress() === null) return;
  const named = lessons.findIndex(({ name }) => name === lessonInAddress());
  const index = Math.max(0, named);
  const { name } = lessons[index];
  links.forEach((link, n) => fill(link, { "aria-current": n === index && "page" }));
  try {
    const [content, views] = await Promise.all([
      call("lesson", { lesson: name, language }),
      import(`./views/${name}.js`),
    ]);
    if (signal.aborted) return;
    const place = { number: index + 1, count: lessons.length, next: lessons[index + 1] };
    reader.append(article({ name, ...content, ...place }, views, signal));
    if (hadFocus) reader.querySelector("h2")?.focus({ preventScroll: true });
    reader.scrollTop = 0;
    scrollTo(0, 0);
  } catch (error) {
    showError(error);
  }
}
