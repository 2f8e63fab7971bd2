/** A student's side of a room, around the playground's pad and verdicts. */

import { fill, find, html, reconcile, setChildren, setText } from "../core/dom.js";
import { uploadQuery } from "../core/files.js";
import { menuItem } from "../core/page/menus.js";
import {
  blobUrl,
  classAttributes,
  markerAndName,
  menuTile,
  thumbnailOf,
} from "../core/pictures.js";
import { placeOnPad } from "../core/store/actions.js";
import { deletion, put } from "../core/store/store.js";
import { t } from "../core/text.js";
import { StudentSync } from "./student-sync.js";

/** @param {string} code @param {AbortSignal} lifetime */
export function student(code, lifetime) {
  const sync = new StudentSync(code, lifetime);
  const status = html("p", { role: "status", "data-testid": "room-status" });
  const progress = html("span.small", { role: "status", "data-testid": "delivered" });
  const [waiting, sending] = [html("div.row"), html("div", { id: "sending" })];
  find(".desk").append(sending);
  lifetime.addEventListener("abort", () => sending.remove());

  function render() {
    const { state, round, classes, delivered, waiting: pictures } = sync;
    const key = state === "open" ? round : state === "absent" && classes.length ? "away" : state;
    setText(status, t(`student.${key}`, { code }));
    status.className = state === "joining" || state === "open" ? "" : "trouble";
    const counts = [
      delivered && t("student.delivered", { count: delivered }),
      pictures.length && t("student.waiting", { count: pictures.length }),
    ];
    setText(progress, counts.filter(Boolean).join(" · ") || t("student.none"));
    reconcile(waiting, pictures, createTile, (tile, { problem }) =>
      fill(tile, {
        "data-absent": Boolean(problem),
        "aria-label": problem ?? t("student.picture"),
      }),
    );
    // The second tap of a double tap would find the pad empty, and say so.
    /** @param {RoomClass} entry */
    const create = (entry) =>
      html("button", { onclick: ({ detail }) => detail < 2 && sync.send(entry) });
    reconcile(sending, classes, create, (button, entry) => {
      const label = t("student.send", entry);
      if (button.ariaLabel !== label) setChildren(button, markerAndName(entry));
      fill(button, {
        ...classAttributes(entry),
        "aria-label": label,
        disabled: state === "blocked",
      });
    });
  }
  sync.changed.listen(render);
  const leave = html("a.button.quiet", { href: "#classroom" }, t("student.leave"));
  return { elements: [status, html("div.row.outbox", progress, waiting, leave)], render };
}

/** @param {OutboxRecord & {id: string}} record */
function createTile({ id, picture, file }) {
  const discard = () => put([deletion(`outbox:${id}`)]);
  const copy = () =>
    file ? uploadQuery([new File([file.bytes], file.name)]) : picture && placeOnPad(picture);
  return menuTile(picture ? thumbnailOf(picture) : file && blobUrl(file.bytes), () => [
    menuItem(t("student.copy"), null, copy),
    menuItem(t("example.delete"), t("student.delete.note"), discard),
  ]);
}
