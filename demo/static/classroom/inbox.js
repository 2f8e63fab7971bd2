/** The students' pictures, for the teacher: those held for approval, and those accepted. */

import { fill, html, reconcile } from "../core/dom.js";
import { menuHeading, menuItem } from "../core/page/menus.js";
import {
  classAttributes,
  classMenuItem,
  menuTile,
  nameTag,
  thumbnailOf,
} from "../core/pictures.js";
import { classWithId, getRecord, put, store } from "../core/store/store.js";
import { t } from "../core/text.js";
import { isDisputed } from "./challenge-verdicts.js";
import { accept, arrivals, block, freeSlots, remove, room } from "./room.js";

/** Returns the arrivals that still have a picture, each with the class that it is in now. */
function present() {
  return arrivals().flatMap((arrival) => {
    const { picture, classId } = getRecord(`example:${arrival.id}`) ?? arrival;
    return picture ? [{ ...arrival, picture, classId }] : [];
  });
}

export function inbox() {
  const [heading, held, accepted] = [html("h3"), html("div"), html("div.thumbnails")];
  const [acceptedHeading, full] = [html("h3"), html("p.small")];
  const ready = () =>
    present().filter((a) => a.held && classWithId(a.classId) && a.round === room()?.round);
  const acceptAll = html("button", { onclick: () => accept(ready()) }, t("inbox.acceptAll"));
  const element = html(
    "div.panel.inbox",
    html("div.row.spread", heading, acceptAll),
    full,
    fill(held, { class: "held" }),
    acceptedHeading,
    accepted,
  );
  function render() {
    const all = present();
    const [waiting, taken] = [all.filter((a) => a.held), all.filter((a) => !a.held)];

    heading.textContent = t("inbox.waiting", { count: waiting.length });
    acceptedHeading.textContent = t("inbox.accepted", { count: taken.length });
    full.textContent = freeSlots() ? "" : t("inbox.full");
    acceptAll.disabled = !ready().length;
    reconcile(held, waiting, createHeld, (row, arrival) => {
      const [tile, name, yes] = row.children;
      const entry = updateTile(tile, arrival);
      name.replaceChildren(entry ? nameTag(entry) : t("inbox.noClass"));
      fill(yes, { disabled: !entry });
    });
    reconcile(accepted, taken.reverse(), createTile, updateTile);
  }
  return { element, render };
}

/** Builds a row for an arrival that awaits approval. @param {PicturedArrival} arrival */
function createHeld(arrival) {
  /** @type {(key: string, sign: string, act: typeof remove) => Element} */
  const button = (key, sign, act) =>
    html("button", { "aria-label": t(key), title: t(key), onclick: () => act([arrival]) }, sign);
  const buttons = [button("inbox.accept", "✓", accept), button("inbox.remove", "×", remove)];
  return html("div", createTile(arrival), html("span"), buttons);
}

/** @param {PicturedArrival} arrival */
const createTile = (arrival) => menuTile(thumbnailOf(arrival.picture), () => menu(arrival));

/** @param {Element} tile @param {Arrival} arrival */
function updateTile(tile, arrival) {
  const entry = classWithId(arrival.classId);

  fill(tile, {
    ...(entry && classAttributes(entry)),
    "aria-label": t("inbox.picture", { name: entry?.name ?? t("inbox.noClass") }),
    "data-split": room()?.round === "challenge" && isDisputed(arrival),
  });
  return entry;
}

/** @param {PicturedArrival} arrival */
function menu(arrival) {
  const { sender, picture, held, id } = arrival;
  const number = [...new Set(arrivals().map((other) => other.sender))].indexOf(sender) + 1;
  const theirs = () => present().filter((other) => other.sender === sender);
  const heldOut = getRecord(`example:${id}`) && id;
  const tryIt = () => put([["pad", { picture, placed: true, origin: id, heldOut }]]);
  const classes = store.classes.map((entry) =>
    classMenuItem(entry, () => accept([{ ...arrival, classId: entry.id }])),
  );
  return [
    menuHeading(t("inbox.sender", { number, count: theirs().length })),
    !held && room()?.round === "challenge" && menuItem(t("example.try"), null, tryIt),
    menuItem(t("inbox.remove"), null, () => remove([arrival])),
    menuItem(t("inbox.removeTheirs"), null, () => remove(theirs())),
    menuItem(t("inbox.block"), null, () => block(sender, theirs())),
    held && [menuHeading(t("inbox.acceptAs")), classes],
  ];
}
