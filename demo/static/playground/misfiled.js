/** Examples that look misfiled: a warning with its remedies, and a mark on the tile. */

import { fill, find, findAll, html, loadStylesheets } from "../core/dom.js";
import { nameTag, thumbnailOf } from "../core/pictures.js";
import { moveExample, showOnPad } from "../core/store/actions.js";
import { classesOf } from "../core/task.js";
import { t, tParts } from "../core/text.js";

export const styled = loadStylesheets(import.meta.url, ["misfiled"]);

/** The class in which each example was said to be right, by their ids. @type {Map<string, string>} */
const kept = new Map();

/** @param {string} id */
const tileOf = (id) => find(`.card [data-example="${id}"]`);

/**
 * Marks the examples' tiles, and returns their warnings.
 * @param {Task | null} task @param {() => void} render Is called when an example is kept.
 */
export function misfiledWarnings(task, render) {
  const unmarked = { "data-misfiled": null, "aria-description": null };
  for (const tile of findAll("[data-misfiled]")) fill(tile, unmarked);
  return task?.warnings.map(({ about, labels, example }) => {
    if (about !== "misfiled" || example === null) return null;
    const { id, picture } = task.scored[example];
    const [home, likelier] = labels.map((label) => classesOf(task)[label]);
    // The tile may have been deleted since the task was asked for.
    if (kept.get(id) === home.id || !tileOf(id)) return null;
    const mark = t("warning.misfiled.mark", { b: likelier.name });
    fill(tileOf(id), { "data-misfiled": "", "aria-description": mark });

    /** The button is about to go, so the focus goes to the tile. @param {() => void} act */
    const remedy = (act) => () => {
      act();
      tileOf(id)?.focus();
    };
    const move = remedy(() => moveExample(id, likelier.id));
    const keep = remedy(() => {
      kept.set(id, home.id);
      render();
    });
    const show = t("warning.show");
    return html(
      "div.misfiled",
      html(
        "button.tile",
        {
          title: show,
          "aria-label": show,
          "data-example": id,
          onclick: () => showOnPad(picture, id),
        },
        html("img", { src: thumbnailOf(picture), alt: "" }),
      ),
      html("p", tParts("warning.misfiled", { a: nameTag(home), b: nameTag(likelier) })),
      html(
        "div.remedies",
        html("button", { onclick: move }, t("warning.misfiled.move")),
        html("button", { onclick: keep }, t("warning.misfiled.keep")),
      ),
    );
  });
}
