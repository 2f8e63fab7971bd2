/** Hides a removed example wherever it is drawn, without waiting for the server's next answer. */

import { html, setText } from "../dom.js";
import { allExamples, storeChanged } from "../store/store.js";

export function startRemovals() {
  const sheet = document.head.appendChild(html("style"));
  /** @type {Set<string>} */
  const seen = new Set();
  const follow = () => {
    const present = new Set(allExamples().map(({ id }) => id));
    for (const id of present) seen.add(id);
    const removed = [...seen].filter((id) => !present.has(id));
    const rules = removed.map((id) => `[data-example="${id}"] { display: none !important; }`);
    setText(sheet, rules.join("\n"));
  };
  storeChanged.listen(follow);
  follow();
}
