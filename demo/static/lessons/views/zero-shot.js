/** The lesson view for zero-shot learning: classes that are described by attributes. */

import { fill, html, onDrag, pointerOn, svg } from "../../core/dom.js";
import { pathOf } from "../../core/pictures.js";
import { localName, t } from "../../core/text.js";
import { action, choice } from "../controls.js";
import * as marks from "../marks.js";
import { commaList, share } from "../numerals.js";
import { CLASSES, named } from "../plane.js";
import { Plot } from "../plot.js";
import { markedIf, meter, table, tag } from "../table.js";

const LANDMARKS = ["cat", "car", "sun", "fork", "flower", "door", "snake"];
const CLEARANCE = 38; // pixels that a named landmark needs to itself
const MOST_POINTS = 1500; // the drawing travels in the address

/** @type {View<"zero-shot/described">} */
export function described(scene) {
  const { attributes, presets, landmarks, ...measured } = scene.data;
  /** @param {string[]} ticks */
  const edit = (ticks) =>
    scene.set({ classes: scene.state.classes.with(scene.state.editing, ticks) });
  const ticked = () => scene.state.classes[scene.state.editing];
  /** @param {string[]} ticks */
  const presetOf = (ticks) =>
    Object.keys(presets).find((name) => String(presets[name]) === String(ticks));

  const chips = attributes.map((name) =>
    html(
      "button",
      { onclick: () => edit(attributes.filter((a) => ticked().includes(a) !== (a === name))) },
      localName(name),
    ),
  );
  const preset = html(
    "select",
    { "aria-label": scene.text("preset") },
    html("option", { value: "own", disabled: "" }, scene.text("custom")),
    html("option", { value: "none" }, scene.text("blank")),
    Object.keys(presets).map((name) => html("option", { value: name }, localName(name))),
  );
  preset.onchange = () => edit(presets[preset.value] ?? []);
  const ticks = html("div.ticks", chips);
  scene.changed.listen(() => {
    chips.forEach((chip, n) =>
      fill(chip, { "aria-pressed": String(ticked().includes(attributes[n])) }),
    );
    preset.value = presetOf(ticked()) ?? (ticked().length ? "own" : "none");
  });

  const map = new Plot(scene.text("described.picture"), { height: 220 });
  const numbers = table();
  return {
    controls: [
      choice(scene, "editing", [0, 1, 2], (label) => CLASSES[label].name),
      preset,
      action(scene, "clear", ({ strokes }) => strokes && { strokes: null }),
    ],
    picture: [ticks, html("div.halves", sketchpad(scene), map.element), numbers.element],
    draw({ classes, editing }, { prototypes, alike, probabilities, winners, printed }) {
      const specks = Object.values(landmarks);
      map.frame([...specks, ...prototypes], { room: 20 });
      map.draw(
        [map.outline(), specks.map((at) => map.line([at, at], "specks"))],
        [
          CLASSES.map((entry, n) => ({
            id: entry.id,
            at: prototypes[n],
            mark: marks.prototype(entry),
            label: entry.name,
          })),
          withRoom(map, landmarks, prototypes).map((name) => ({
            at: landmarks[name],
            mark: marks.landmark(),
            label: localName(name),
            faint: true,
          })),
        ],
      );
      numbers.show(
        [t("lesson.class"), ...["alike", "distance", "probability"].map((key) => scene.text(key))],
        CLASSES.map((entry, n) => [
          tag({
            ...entry,
            name: [entry.name, localName(presetOf(classes[n]) ?? "")].filter(Boolean).join(": "),
          }),
          html("span.small", commaList(alike[n].map(localName))),
          winners && printed ? markedIf(winners.includes(n), printed.distances[n]) : "–",
          probabilities ? meter(entry, probabilities[n]) : "–",
        ]),
      );
      return {
        name: CLASSES[editing].name,
        ticks: classes[editing].length,
        attributes: attributes.length,
        variant: winners ? (winners.length > 1 ? "tie" : "joins") : "blank",
        winner: winners && named(winners),
        seen: measured.seen,
        doodles: share(measured.doodleAccuracy),
        birds: share(measured.birdAccuracy),
        birdWay: measured.birdWay,
      };
    },
  };
}

/**
 * Returns the landmarks that lie far enough from the prototypes, and each other, to be named.
 * @param {Plot} map @param {Record<string, XY>} landmarks @param {XY[]} prototypes
 */
function withRoom(map, landmarks, prototypes) {
  const taken = prototypes.map((at) => map.at(at));
  return LANDMARKS.filter((name) => {
    const [x, y] = map.at(landmarks[name]);
    const clear = taken.every(([u, v]) => Math.hypot(u - x, v - y) > CLEARANCE);
    if (clear) taken.push([x, y]);
    return clear;
  });
}

/** @param {SceneOf<"zero-shot/described">} scene */
function sketchpad(scene) {
  const ink = svg("path");
  const hint = svg("text", { x: 50, y: 52, "text-anchor": "middle" }, scene.text("invitation"));
  const attributes = {
    viewBox: "0 0 100 100",
    role: "img",
    "aria-label": scene.text("invitation"),
  };
  const pad = svg("svg.sketchpad", attributes, ink, hint);
  onDrag(pad, (press) => {
    // The sample gives way to the first stroke.
    const isSample = String(scene.state.strokes) === String(scene.defaults.strokes);
    const before = (!isSample && scene.state.strokes) || [];
    /** @type {XY[]} */
    const stroke = [];
    /** @param {PointerEvent} event */
    const extend = (event) => {
      const size = [pad.clientWidth, pad.clientHeight];
      const point = pointerOn(pad, event).map((at, axis) =>
        Math.round(50 + (100 * (at - size[axis] / 2)) / Math.min(...size)),
      );
      const isFull = before.flat().length + stroke.length >= MOST_POINTS;
      if (isFull || String(point) === String(stroke.at(-1))) return;
      stroke.push(point);
      scene.set({ strokes: [...before, [...stroke]] });
    };
    extend(press);
    return extend;
  });
  scene.changed.listen(({ strokes }) => {
    fill(ink, { d: strokes && pathOf(strokes) });
    hint.style.display = strokes ? "none" : "";
  });
  return pad;
}
