/** The Classroom tab outside a room: join one, or open one. */

import { html, setChildren } from "../core/dom.js";
import { shareLink } from "../core/files.js";
import { classAttributes, markerAndName } from "../core/pictures.js";
import { store } from "../core/store/store.js";
import { t } from "../core/text.js";
import { closeRoom, openRoom, reopenRoom, room } from "./room.js";
import { outbox } from "./student-sync.js";

/**
 * Returns the code that was typed, or null. Codes have no O, I or L, so those are read as digits.
 * @param {string} typed
 */
export function parseRoomCode(typed) {
  const code = typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\s/-]/g, "");
  return /^[0-9A-Z]{10}$/.test(code) ? code.replaceAll("O", "0").replace(/[IL]/g, "1") : null;
}

export function lobby() {
  const input = html("input", {
    type: "text",
    "aria-label": t("lobby.code"),
    placeholder: t("lobby.code"),
    autocapitalize: "characters",
    autocomplete: "off",
    spellcheck: "false",
  });
  const problem = html("p.trouble", { role: "alert" });
  /** @param {Event} event */
  const join = (event) => {
    event.preventDefault();
    if (parseRoomCode(input.value)) location.hash = `#classroom/${parseRoomCode(input.value)}`;
    else problem.textContent = t("lobby.badCode");
  };
  const [unsent, classes] = [html("div"), html("p.tally")];
  const empty = html("input", { type: "checkbox" });
  const opening = html(
    "div",
    html("label.row", empty, t("lobby.empty")),
    html("button.primary", { onclick: () => openRoom(empty.checked) }, t("lobby.open")),
  );
  const expired = html(
    "div",
    html("p", t("lobby.expired")),
    html("button.primary", { onclick: reopenRoom }, t("lobby.reopen")),
    html("button", { onclick: closeRoom }, t("room.close")),
  );
  /** @param {string} key @param {Child[]} content */
  const panel = (key, ...content) =>
    html("div.panel", html("h2", t(`lobby.${key}`)), html("p", t(`lobby.${key}.note`)), content);
  const form = html("form.row", { onsubmit: join }, input, html("button.primary", t("lobby.join")));
  return {
    elements: [
      panel("student", form, problem, unsent),
      panel("teacher", classes, opening, expired),
      panel("link", html("button", { onclick: shareLink }, t("link"))),
    ],
    render() {
      [opening.hidden, expired.hidden] = [Boolean(room()), !room()];
      setChildren(
        classes,
        store.classes.map((entry) => html("span", classAttributes(entry), markerAndName(entry))),
      );
      const links = [...new Set(outbox().map(({ code }) => code))].map((code) =>
        html("a.button", { href: `#classroom/${code}` }, t("lobby.unsent", { code })),
      );
      setChildren(unsent, links);
    },
  };
}
