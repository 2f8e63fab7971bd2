/** The teacher's side of an open room, beside the playground's verdicts and map. */

import { call } from "../core/client.js";
import { fill, find, html, setChildren } from "../core/dom.js";
import { saveProject } from "../core/files.js";
import { isOnlyHere, pageAddresses, publicNote } from "../core/page/addresses.js";
import { confirmDialog, reportingErrors } from "../core/page/notices.js";
import { classAttributes, markerAndName } from "../core/pictures.js";
import { setup } from "../core/setup.js";
import { store } from "../core/store/store.js";
import { t } from "../core/text.js";
import { challenge } from "./challenge.js";
import { inbox } from "./inbox.js";
import { arrivals, blockedSenders, closeRoom, room, setRoom, unblockAll } from "./room.js";
import { studentsCounted, studentsPresent } from "./teacher-sync.js";

const attendance = html("p.small");
studentsCounted.listen(renderAttendance);

function renderAttendance() {
  const waiting = arrivals().filter(({ held }) => held).length;
  attendance.textContent = [
    t("room.present", { count: studentsPresent() }),
    waiting && t("inbox.waiting", { count: waiting }),
    room()?.locked && t("room.isLocked"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {AbortSignal} lifetime */
export function teacher(lifetime) {
  const tally = html("p.tally");
  const [pictures, ...panels] = [inbox(), invitation(), challenge(lifetime), controls()];
  panels[0].element.append(tally);
  function render() {
    fill(find(".page"), { "data-round": room()?.round });
    for (const part of [...panels, pictures]) part.render();
    renderAttendance();
    const counts = store.classes.map((entry) =>
      html("span", classAttributes(entry), markerAndName(entry), `${entry.examples.length}`),
    );
    setChildren(tally, counts);
  }
  const column = panels.map((part) => part.element);
  return { elements: [html("div.column", column), pictures.element], render };
}

function invitation() {
  const code = room()?.code ?? "";
  const [image, address] = [html("img", { alt: t("room.qr") }), html("a", { target: "_blank" })];
  const addresses = pageAddresses();
  const options = addresses.map((option) => html("option", option));
  const choice = html("select", { "aria-label": t("room.address") }, options);
  choice.onchange = () => setRoom({ address: choice.value });
  const element = html(
    "div.panel.invitation",
    html(
      "div",
      image,
      html(
        "div",
        html("p.small", t("room.join")),
        address,
        html("p.small", t("room.code")),
        html("strong", { "data-testid": "room-code" }, `${code.slice(0, 5)} ${code.slice(5)}`),
      ),
    ),
    addresses.length > 1 && choice,
    isOnlyHere() && html("p.trouble", t("room.onlyHere")),
    publicNote() && html("p.small", publicNote()),
    attendance,
  );
  const render = reportingErrors(async () => {
    choice.value = addresses.find((option) => option === room()?.address) ?? addresses[0];
    const link = `${choice.value}#classroom/${code}`;
    if (link === address.href) return;
    address.href = link;
    address.textContent = choice.value.replace(/^http:\/\/|\/$/g, "");
    const reply = await call("qr", { link });
    if (link === address.href) image.src = reply.image;
  });
  return { element, render };
}

function controls() {
  const rounds = /** @type {const} */ (["examples", "challenge"]).map((round) =>
    html("button", { value: round, onclick: () => setRoom({ round }) }, t(`room.${round}`)),
  );
  const switches = /** @type {const} */ (["approve", "locked"]);
  const boxes = switches.map((name) =>
    html("input", {
      type: "checkbox",
      name,
      onchange: ({ target }) => setRoom({ [name]: target.checked }),
    }),
  );
  const unblock = html("button.quiet", { onclick: unblockAll });
  const close = async () =>
    (await confirmDialog(t("room.close"), html("p", t("room.close.warning")), t("room.close"))) &&
    closeRoom();
  const element = html(
    "div.panel.running",
    html("div.row", rounds),
    boxes.map((box) => html("label.row", box, t(`room.${box.name}`))),
    unblock,
    html(
      "div.row",
      html(
        "a.button",
        { href: `?projector&lang=${setup.language}#classroom`, target: "_blank" },
        t("room.window"),
      ),
      html("button", { onclick: saveProject }, t("file.save")),
      html("button", { onclick: close }, t("room.close")),
    ),
  );
  function render() {
    const [round, blocked] = [room()?.round, blockedSenders()];
    for (const button of rounds) fill(button, { "aria-pressed": String(button.value === round) });
    switches.forEach((name, n) => (boxes[n].checked = Boolean(room()?.[name])));
    unblock.hidden = !blocked.length;
    unblock.textContent = t("room.unblock", { count: blocked.length });
  }
  return { element, render };
}
