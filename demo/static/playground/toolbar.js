/** The menus along the top, and Undo and Redo. */

import { byTestId, chooseFiles, fill, find, html, onFiles } from "../shell/dom.js";
import { menuHeading, menuItem } from "../shell/menus.js";
import { ask } from "../shell/notices.js";
import { setup } from "../shell/setup.js";
import { localName, t } from "../shell/text.js";
import { exportFile, saveProject, shareLink } from "./exporting.js";
import { redo, undo } from "./history.js";
import { openFolder, openSet, openZip } from "./importing.js";
import { forgetWork } from "./safekeeping.js";
import { work, workChanged } from "./work.js";

export function startToolbar() {
  onFiles(byTestId("open-project"), ([file]) => openZip(file));
  byTestId("save-project").onclick = saveProject;
  find("#undo").onclick = undo;
  find("#redo").onclick = redo;
  fill(find("#sets-menu"), {}, setsMenu());
  fill(find("#more-menu"), {}, moreMenu());
  workChanged.listen(render);
  render();
}

const item = (key, action) => menuItem(t(key), t(`${key}.note`), action);

function setsMenu() {
  const set = (name) => item(`sets.${name}`, () => openSet(name));
  const takeFolder = (files) =>
    openFolder(new Map(files.map((file) => [file.webkitRelativePath, file])));
  const takeZip = (merge) => () =>
    chooseFiles({ accept: ".zip,.tm" }, ([file]) => openZip(file, merge));
  return [
    menuHeading(t("sets.offline")),
    set("doodles"),
    set("alphabet"),
    menuHeading(t("sets.public")),
    item("sets.quickdraw", askCategories),
    set("omniglot"),
    set("grocery"),
    menuHeading(t("sets.own")),
    item("sets.folder", () => chooseFiles({ webkitdirectory: "" }, takeFolder)),
    item("sets.zip", takeZip(false)),
    item("sets.merge", takeZip(true)),
  ];
}

async function askCategories() {
  const input = html("input", {
    type: "text",
    placeholder: t("quickdraw.placeholder"),
    "aria-label": t("quickdraw.label"),
  });
  const names = () =>
    input.value
      .split(/[,，、]/)
      .map((name) => name.trim())
      .filter(Boolean);
  const onchange = ({ target }) => {
    input.value = [...names(), target.value].join(", ");
    target.value = "";
  };
  const options = [
    html("option", { value: "" }, t("quickdraw.browse")),
    ...setup.categories.map((name) => html("option", { value: name }, localName(name))),
  ];
  const content = [
    html("p", {}, t("quickdraw.help")),
    input,
    html("select", { onchange, "aria-label": t("quickdraw.browse") }, options),
  ];
  if (await ask(t("sets.quickdraw"), content, t("quickdraw.load"))) openSet("quickdraw", names());
}

function moreMenu() {
  const figure = (what) => [
    menuHeading(t(`export.${what}`)),
    html(
      "div",
      { class: "row" },
      ["png", "svg", "pdf"].map((suffix) =>
        menuItem(suffix.toUpperCase(), null, () => exportFile(what, suffix), {
          "aria-label": `${t(`export.${what}`)}: ${suffix.toUpperCase()}`,
        }),
      ),
    ),
  ];
  return [
    item("link", shareLink),
    ...figure("map"),
    ...figure("plane"),
    menuHeading(t("export.numbers")),
    item("export.results", () => exportFile("results", "csv")),
    item("export.embeddings", () => exportFile("embeddings", "zip")),
    menuHeading(t("forget.heading")),
    item("forget", forgetWork),
  ];
}

function render() {
  for (const [id, step] of [
    ["undo", work.lastStep],
    ["redo", work.nextStep],
  ]) {
    fill(find(`#${id}`), { disabled: !step, title: step && t(`history.${id}.title`, step) });
  }
}
