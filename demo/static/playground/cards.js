/** A card for each class, with its examples. */

import {
  byTestId,
  fill,
  find,
  findInput,
  html,
  onFiles,
  reconcile,
  setChildren,
  setText,
} from "../core/dom.js";
import { menuHeading, menuItem } from "../core/page/menus.js";
import {
  classAttributes,
  classMenuItem,
  marker,
  markerAndName,
  menuTile,
  thumbnailOf,
} from "../core/pictures.js";
import { onResults } from "../core/results.js";
import { setup } from "../core/setup.js";
import { ifChanged } from "../core/signals.js";
import {
  addClass,
  addPadToClass,
  classAdded,
  deleteClass,
  deleteExample,
  moveExample,
  placeOnPad,
  startEmpty,
  startRenaming,
} from "../core/store/actions.js";
import {
  classWithId,
  exampleWithId,
  padChanged,
  store,
  storeChanged,
} from "../core/store/store.js";
import { refused } from "../core/task.js";
import { t } from "../core/text.js";
import { EXAMPLE_TYPE } from "./dropping.js";
import { uploadExamples } from "./importing.js";

const ADD_TILE = { id: "add" };

/** The name field whose input is being handled. @type {Element | null} */
let typing = null;

export function startCards() {
  byTestId("add-class").onclick = addClass;
  classAdded.listen((id) => {
    const name = findInput(`.card[data-class="${id}"] input[type="text"]`);
    name.focus();
    name.select();
  });
  find("#start-empty").onclick = startEmpty;
  storeChanged.listen(render);
  padChanged.listen(ifChanged(() => [store.pad?.heldOut, store.camera], render));
  onResults(() => [refused.size], render);
  render();
}

function render() {
  reconcile(find("#cards"), store.classes, createCard, updateCard);
  setText(find("#chips > span"), t(store.camera ? "live.chips" : "pad.fileUnder"));
  const createChip = (/** @type {Class} */ { id }) => html("button", addingHandlers(id));
  reconcile(find("#chips > div"), store.classes, createChip, (chip, entry) => {
    // A chip that is being held must keep what is under the finger.
    if (chip.textContent !== entry.name || chip.dataset.style !== `${entry.style}`)
      setChildren(chip, markerAndName(entry));
    fill(chip, { ...classAttributes(entry), "data-style": entry.style });
  });
  find("#credit").textContent = store.credit;
}

/** @param {string} id */
function nameField(id) {
  /** @type {ReturnType<typeof startRenaming> | undefined} */
  let renaming;
  /** @param {"finish" | "restore"} how */
  const end = (how) => {
    const edit = renaming;
    renaming = undefined;
    edit?.[how](field.value);
    field.value = classWithId(id)?.name ?? "";
  };
  const field = html("input", {
    type: "text",
    "data-testid": "class-name",
    "aria-label": t("class.name"),
    maxlength: setup.limits.NAME.most,
    dir: "auto",
    spellcheck: "false",
    oninput: () => {
      const entry = classWithId(id);
      renaming ??= entry && startRenaming(entry);
      typing = field;
      renaming?.type(field.value);
      typing = null;
    },
    onkeydown: (event) => {
      if (event.key === "Escape") end("restore");
      if (["Enter", "Escape"].includes(event.key)) field.blur();
    },
    // This waits, as blur also fires while a card is being removed.
    onblur: () => setTimeout(() => end("finish")),
  });
  return field;
}

/** @param {Class} entry */
function createCard({ id }) {
  const files = html("input", { type: "file", multiple: "", "data-testid": "upload-examples" });
  onFiles(files, (chosen) => uploadExamples(id, chosen));
  const tools = html(
    "div.card-tools",
    html("span.count"),
    html("label.button.quiet", t("class.upload"), files),
    html("button.quiet.delete", { onclick: () => deleteClass(id) }, "×"),
  );
  const head = html("div.head", html("span"), nameField(id), tools);
  return html(
    "div.panel.card",
    { "data-testid": "class-card", role: "group" },
    head,
    html("div.thumbnails"),
  );
}

/** @param {Element} card @param {Class} entry @param {number} index */
function updateCard(card, entry, index) {
  fill(card, { ...classAttributes(entry), "aria-label": entry.name });
  const [head, thumbnails] = card.children;
  const [symbol, , controls] = head.children;
  const name = /** @type {HTMLInputElement} */ (head.children[1]);
  const [count, , remove] = controls.children;
  symbol.replaceChildren(marker(entry));
  // Typing is not interrupted, but an undo or another tab's rename is shown.
  if (name.title !== entry.name && name !== typing) name.value = entry.name;
  name.title = entry.name;
  name.size = entry.name.length || 1; // Safari before 26.2 cannot fit a field to its text
  count.textContent = t("class.count", { count: entry.examples.length });
  fill(remove, { title: t("class.delete", entry), "aria-label": t("class.delete", entry) });

  /** @param {Example | typeof ADD_TILE} item */
  const create = (item) => ("picture" in item ? createExample(item) : createAddTile(entry.id));
  reconcile(
    thumbnails,
    [...entry.examples, ADD_TILE],
    create,
    (tile, /** @type {Example | typeof ADD_TILE} */ item, place) => {
      if (!("picture" in item)) {
        const home = exampleWithId(store.pad?.heldOut)?.classId ?? entry.id;
        const filing = home === entry.id ? "class.file" : "class.take";
        const action = t(store.camera ? "live.gather" : filing, entry);
        const hint = t(store.camera ? "live.card.on" : "live.card.off");
        const title = index < 9 ? t("class.withKey", { action, key: index + 1 }) : action;
        fill(tile, { title, "aria-label": title, "data-hint": !place && hint });
      } else {
        const label = t("example.label", { name: entry.name, number: place + 1 });
        const absent = refused.has(item.picture) || store.pad?.heldOut === item.id;
        fill(tile, {
          "aria-label": label,
          title: refused.get(item.picture) ?? label,
          "data-absent": absent,
        });
      }
    },
  );
}

/**
 * Returns the handlers of a button that adds the pad's picture to a class. The camera acts on the
 * press and not on the click, so that it can gather while the button is held.
 * @param {string} classId @returns {Attributes<HTMLButtonElement>}
 */
const addingHandlers = (classId) => ({
  onclick: ({ detail }) => !(store.camera && detail) && addPadToClass(classId),
  onpointerdown: (press) => press.button === 0 && store.camera?.hold(classId, press),
  onkeydown: (press) => [" ", "Enter"].includes(press.key) && store.camera?.hold(classId, press),
});

/** @param {string} classId */
const createAddTile = (classId) =>
  html("button.tile.dashed", { "data-testid": "add-example", ...addingHandlers(classId) }, "+");

/** @param {Example} example */
function createExample({ id, picture }) {
  const remove = () => {
    if (tile.nextSibling instanceof HTMLElement) tile.nextSibling.focus();
    deleteExample(id);
  };
  const tile = menuTile(thumbnailOf(picture), () => [
    menuItem(t("example.try"), t("example.try.note"), () => placeOnPad(picture, id)),
    menuItem(t("example.delete"), null, remove),
    moveItems(id),
  ]);
  return fill(tile, {
    "data-testid": "example",
    "data-example": id,
    draggable: "true",
    ondragstart: (event) => event.dataTransfer?.setData(EXAMPLE_TYPE, id),
    // A key that is held down must not go on to the next example.
    onkeydown: ({ key, repeat }) => ["Delete", "Backspace"].includes(key) && !repeat && remove(),
  });
}

/** @param {string} id */
function moveItems(id) {
  const others = store.classes.filter((entry) => entry.id !== exampleWithId(id)?.classId);
  const items = others.map((entry) => classMenuItem(entry, () => moveExample(id, entry.id)));
  return items.length > 0 && [menuHeading(t("example.move")), items];
}
