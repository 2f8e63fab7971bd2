/** The squared plane that several lessons drag prototypes and a query over. */

import { t } from "../shell/text.js";
import { caption, Plot, ring, steps, symbol } from "./plot.js";
import { lessonClass } from "./scene.js";

export const CLASSES = [0, 1, 2].map((label) => lessonClass(label));

export class Plane extends Plot {
  constructor(scene, handles) {
    super(scene.say(`${scene.name}.picture`), { x: [-6, 6], y: [-4, 4] });
    this.handles(scene, handles);
  }

  draw(...layers) {
    super.draw(...layers);
    this.axes(steps(-6, 6), steps(-4, 4));
  }

  tinted(cells) {
    return cells.map((cell, n) => this.area([cell], "region", CLASSES[n]));
  }
}

export const queryHandle = ({ query }) => ({
  id: "query",
  name: t("lesson.query"),
  at: query,
  look: () => [ring(), caption(t("lesson.query"), 0, 23)],
  moved: (at) => ({ query: at }),
});

export const prototypeHandles = ({ prototypes }) =>
  prototypes.map((at, n) => ({
    id: `prototype-${n}`,
    name: t("lesson.prototype", CLASSES[n]),
    at,
    look: () => [symbol(CLASSES[n], 11), caption(CLASSES[n].name, 0, -17, CLASSES[n])],
    moved: (to) => ({ prototypes: prototypes.with(n, to) }),
  }));
