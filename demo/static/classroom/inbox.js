/** The students' pictures, for the teacher: those held for approval, and those accepted. */

import { classAttributes, marker, nameTag, thumbnailOf } from "../playground/pictures.js";
import { classWithId, put, getRecord, store } from "../playground/work.js";
import { fill, html, reconcile } from "../shell/dom.js";
import { menuHeading, menuItem, openMenuAt } from "../shell/menus.js";
import { t } from "../shell/text.js";
import { isDisputed } from "./judging.js";
import { accept, arrivals, block, remove, room, freeSlots } from "./room.js";

/** Those that still have a picture, each with the class that it is in now. */
function present() {
  return arrivals().flatMap((arrival) => {
    const { picture, classId } = getRecord(`example:${arrival.id}`) ?? arrival;
    return picture ? [{ ...arrival, picture, classId }] : [];
  });
}

export function inbox() {
  const [heading, held, accepted] = [html("h3"), html("div"), html("div", { class: "thumbnails" })];
  const [acceptedHeading, full] = [html("h3"), html("p", { class: "small" })];
  let ready = [];
  const acceptAll = html("button", { onclick: () => accept(ready) }, t("inbox.acceptAll"));
  const element = html(
    "div",
    { class: "panel inbox" },
    html("div", { class: "row spread" }, heading, acceptAll),
    full,
    fill(held, { class: "held" }),
    acceptedHeading,
    accepted,
  );
  function render() {
    const all = present();
    const [waiting, taken] = [all.filter((a) => a.held), all.filter((a) => !a.held)];
    ready = waiting.filter(({ classId, round }) => classWithId(classId) && round === room().round);
    heading.textContent = t("inbox.waiting", { count: waiting.length });
    acceptedHeading.textContent = t("inbox.accepted", { count: taken.length });
    full.textContent = freeSlots() ? "" : t("inbox.full");
    acceptAll.disabled = !ready.length;
    reconcile(held, waiting, createHeld, (row, arrival) => {
      const [tile, name, yes] = row.children;
      const entry = updateTile(tile, arrival);
      name.replaceChildren(entry ? nameTag(entry) : t("inbox.noClass"));
      yes.disabled = !entry;
    });
    reconcile(accepted, taken.reverse(), createTile, updateTile);
  }
  return { element, render };
}

function createHeld(arrival) {
  const tile = createTile(arrival);
  const button = (key, sign, act) =>
    html(
      "button",
      { "aria-label": t(key), title: t(key), onclick: () => act([tile.arrival]) },
      sign,
    );
  return html(
    "div",
    {},
    tile,
    html("span"),
    button("inbox.accept", "✓", accept),
    button("inbox.remove", "×", remove),
  );
}

function createTile({ picture }) {
  const tile = html(
    "button",
    { class: "tile", "aria-haspopup": "true", onclick: () => openMenuAt(tile, menu(tile.arrival)) },
    html("img", { src: thumbnailOf(picture), alt: "", draggable: "false" }),
  );
  return tile;
}

function updateTile(tile, arrival) {
  const entry = classWithId(arrival.classId);
  tile.arrival = arrival;
  fill(tile, {
    ...(entry && classAttributes(entry)),
    "aria-label": t("inbox.picture", { name: entry?.name ?? t("inbox.noClass") }),
    "data-split": room().round === "challenge" && isDisputed(arrival),
  });
  return entry;
}

function menu(arrival) {
  const { sender, picture, held, id } = arrival;
  const number = [...new Set(arrivals().map((other) => other.sender))].indexOf(sender) + 1;
  const theirs = () => present().filter((other) => other.sender === sender);
  const heldOut = getRecord(`example:${id}`) && id;
  const tryIt = () => put([["pad", { picture, placed: true, origin: id, heldOut }]]);
  const acceptAs = (entry) =>
    menuItem(
      [marker(entry), nameTag(entry)],
      null,
      () => accept([{ ...arrival, classId: entry.id }]),
      classAttributes(entry),
    );
  return [
    menuHeading(t("inbox.sender", { number, count: theirs().length })),
    !held && room().round === "challenge" && menuItem(t("example.try"), null, tryIt),
    menuItem(t("inbox.remove"), null, () => remove([arrival])),
    menuItem(t("inbox.removeTheirs"), null, () => remove(theirs())),
    menuItem(t("inbox.block"), null, () => block(sender, theirs())),
    ...(held ? [menuHeading(t("inbox.acceptAs")), ...store.classes.map(acceptAs)] : []),
  ];
}
