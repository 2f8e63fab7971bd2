/** A card for each class, with its examples. */

import { byTestId, fill, find, findInput, html, onFiles, reconcile } from "../shell/dom.js";
import { menuHeading, menuItem, openMenuAt } from "../shell/menus.js";
import { setup } from "../shell/setup.js";
import { t } from "../shell/text.js";
import {
  addClass,
  classAdded,
  deleteClass,
  deleteExample,
  filePad,
  moveExample,
  placeOnPad,
  startEmpty,
  startRenaming,
} from "./actions.js";
import { EXAMPLE_TYPE } from "./dropping.js";
import { uploadExamples } from "./importing.js";
import { insightChanged } from "./insight.js";
import { inClass, marker, nameTag, thumbnailOf } from "./pictures.js";
import { refused } from "./task.js";
import { classWithId, exampleWithId, padChanged, work, workChanged } from "./work.js";

const FILE_PAD = { id: "file-pad" };
/** The key code of a press that an input method takes. Safari gives no other sign of one. */
const COMPOSING = 229;

export function startCards() {
  byTestId("add-class").onclick = addClass;
  classAdded.listen((id) => {
    const name = findInput(`.card[data-class="${id}"] input[type="text"]`);
    name.focus();
    name.select();
  });
  find("#start-empty").onclick = startEmpty;
  workChanged.listen(render);
  padChanged.listen((before) => before?.heldOut !== work.pad?.heldOut && render());
  let refusals = 0;
  insightChanged.listen(() => {
    if (refusals === refused.size) return;
    refusals = refused.size;
    render();
  });
  render();
}

function render() {
  reconcile(find("#cards"), work.classes, createCard, updateCard);
  const chip = (entry) =>
    html(
      "button",
      { ...inClass(entry), onclick: () => filePad(entry.id) },
      marker(entry),
      nameTag(entry),
    );
  find("#chips").replaceChildren(html("span", {}, t("pad.fileUnder")), ...work.classes.map(chip));
  find("#credit").textContent = work.credit;
}

function nameField(id) {
  let renaming = null;
  const end = (act) => {
    const edit = renaming;
    renaming = null;
    if (edit) act(edit);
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
      field.typing = true;
      renaming ??= startRenaming(id);
      renaming.type(field.value);
      field.typing = false;
    },
    onkeydown: (event) => {
      if (event.isComposing || event.keyCode === COMPOSING) return;
      if (event.key === "Escape") end((edit) => edit.restore());
      if (["Enter", "Escape"].includes(event.key)) field.blur();
    },
    // Later, as blur also fires while a card is removed.
    onblur: () => setTimeout(() => end((edit) => edit.finish(field.value))),
  });
  return field;
}

function createCard({ id }) {
  const files = html("input", { type: "file", multiple: "", "data-testid": "upload-examples" });
  return html(
    "div",
    { class: "panel card", "data-testid": "class-card", role: "group" },
    html(
      "div",
      { class: "head" },
      html("span"),
      nameField(id),
      html(
        "div",
        { class: "card-tools" },
        html("span", { class: "count" }),
        html(
          "label",
          { class: "button quiet" },
          t("class.upload"),
          onFiles(files, (chosen) => uploadExamples(id, chosen)),
        ),
        html("button", { class: "quiet delete", onclick: () => deleteClass(id) }, "×"),
      ),
    ),
    html("div", { class: "thumbnails" }),
  );
}

function updateCard(card, entry, index) {
  fill(card, { ...inClass(entry), "aria-label": entry.name });
  const [symbol, name, controls] = card.firstChild.children;
  const [count, , remove] = controls.children;
  symbol.replaceChildren(marker(entry));
  // Typing is not interrupted, but an undo or another tab's rename is shown.
  if (name.shown !== entry.name && !name.typing) name.value = entry.name;
  name.shown = name.title = entry.name;
  count.textContent = t("class.count", { count: entry.examples.length });
  fill(remove, { title: t("class.delete", entry), "aria-label": t("class.delete", entry) });

  const create = (item) => (item === FILE_PAD ? createFiler(entry.id) : createExample(item));
  reconcile(card.lastChild, [...entry.examples, FILE_PAD], create, (tile, item, place) => {
    if (item === FILE_PAD) {
      const home = exampleWithId(work.pad?.heldOut)?.classId ?? entry.id;
      const action = t(home === entry.id ? "class.file" : "class.take", entry);
      const title = index < 9 ? t("class.withKey", { action, key: index + 1 }) : action;
      fill(tile, { title, "aria-label": title, "data-hint": !place && t("class.hint") });
    } else {
      const label = t("example.label", { name: entry.name, number: place + 1 });
      const absent = refused.has(item.picture) || work.pad?.heldOut === item.id;
      fill(tile, {
        "aria-label": label,
        title: refused.get(item.picture) ?? label,
        "data-absent": absent,
      });
    }
  });
}

const createFiler = (classId) =>
  html(
    "button",
    { class: "tile dashed", "data-testid": "add-example", onclick: () => filePad(classId) },
    "+",
  );

function createExample({ id, picture }) {
  const remove = () => {
    tile.nextElementSibling?.focus();
    deleteExample(id);
  };
  const tile = html(
    "button",
    {
      class: "tile",
      "data-testid": "example",
      "data-example": id,
      "aria-haspopup": "true",
      draggable: "true",
      ondragstart: (event) => event.dataTransfer.setData(EXAMPLE_TYPE, id),
      // A key that is held down must not go on to the next example.
      onkeydown: ({ key, repeat }) => ["Delete", "Backspace"].includes(key) && !repeat && remove(),
      onclick: () => openMenuAt(tile, choices(exampleWithId(id), remove)),
    },
    html("img", { src: thumbnailOf(picture), alt: "", draggable: "false" }),
  );
  return tile;
}

function choices({ id, classId, picture }, remove) {
  const others = work.classes.filter((entry) => entry.id !== classId);
  return [
    menuItem(t("example.try"), t("example.try.note"), () => placeOnPad(picture, id)),
    menuItem(t("example.delete"), null, remove),
    others.length && menuHeading(t("example.move")),
    ...others.map((entry) =>
      menuItem(
        [marker(entry), nameTag(entry)],
        null,
        () => moveExample(id, entry.id),
        inClass(entry),
      ),
    ),
  ];
}
