/** Hides a removed example wherever it is drawn, without waiting for the server's next answer. */

import { html, write } from "../shell/dom.js";
import { allExamples, workChanged } from "./work.js";

export function startRemovals() {
  const sheet = document.head.appendChild(html("style"));
  let [present, removed] = [new Set(), []];
  const follow = () => {
    const before = [...removed, ...present];
    present = new Set(allExamples().map(({ id }) => id));
    removed = before.filter((id) => !present.has(id));
    const rule = (id) => `[data-example="${id}"] { display: none !important; }`;
    write(sheet, removed.map(rule).join("\n"));
  };
  workChanged.listen(follow);
  follow();
}
