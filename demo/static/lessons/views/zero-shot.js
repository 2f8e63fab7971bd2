import { pathOf } from "../../playground/pictures.js";
import { fill, html, svg } from "../../shell/dom.js";
import { localName, t } from "../../shell/text.js";
import { action, choice } from "../controls.js";
import * as marks from "../marks.js";
import { commaList, share } from "../numerals.js";
import { CLASSES, named } from "../plane.js";
import { Plot } from "../plot.js";
import { markedIf, meter, table, tag } from "../table.js";

const LANDMARKS = ["cat", "car", "sun", "fork", "flower", "door", "snake"];
const CLEARANCE = 38; // pixels that a named landmark needs to itself
const MOST_POINTS = 1500; // the drawing travels in the address

export function described(scene) {
  const { attributes, presets, landmarks, doodles, birds } = scene.lesson.samples;
  const edit = (ticks) =>
    scene.set({ classes: scene.state.classes.with(scene.state.editing, ticks) });
  const ticked = () => scene.state.classes[scene.state.editing];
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
    { "aria-label": scene.text("preset"), onchange: () => edit(presets[preset.value] ?? []) },
    html("option", { value: "own", disabled: "" }, scene.text("custom")),
    html("option", { value: "none" }, scene.text("blank")),
    Object.keys(presets).map((name) => html("option", { value: name }, localName(name))),
  );
  const ticks = html("div", { class: "ticks" }, chips);
  scene.changed.listen(() => {
    chips.forEach((chip, n) =>
      fill(chip, { "aria-pressed": String(ticked().includes(attributes[n])) }),
    );
    preset.value = presetOf(ticked()) ?? (ticked().length ? "own" : "none");
  });

  const map = new Plot(scene.text("described.picture"), { height: () => 220, margin: [0, 0, 0, 0] });
  const numbers = table();
  return {
    controls: [
      choice(scene, "editing", [0, 1, 2], (label) => CLASSES[label].name),
      preset,
      action(scene, "clear", ({ strokes }) => strokes && { strokes: null }),
    ],
    picture: [
      ticks,
      html("div", { class: "halves" }, sketchpad(scene), map.element),
      numbers.element,
    ],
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
            name: [entry.name, localName(presetOf(classes[n]))].filter(Boolean).join(": "),
          }),
          html("span", { class: "small" }, commaList(alike[n].map(localName))),
          winners ? markedIf(winners.includes(n), printed.distances[n]) : "–",
          winners ? meter(entry, probabilities[n]) : "–",
        ]),
      );
      return {
        name: CLASSES[editing].name,
        ticks: classes[editing].length,
        attributes: attributes.length,
        variant: winners ? (winners.length > 1 ? "tie" : "joins") : "blank",
        winner: winners && named(winners),
        seen: doodles.seen,
        doodles: share(doodles.test.accuracy),
        birds: share(birds.test.accuracy),
        birdWay: birds.test.way,
      };
    },
  };
}

/** The landmarks that lie clear enough of the prototypes, and of each other, to be named. */
function withRoom(map, landmarks, prototypes) {
  const taken = prototypes.map((at) => map.at(at));
  return LANDMARKS.filter((name) => {
    const [x, y] = map.at(landmarks[name]);
    const clear = taken.every(([u, v]) => Math.hypot(u - x, v - y) > CLEARANCE);
    if (clear) taken.push([x, y]);
    return clear;
  });
}

function sketchpad(scene) {
  const ink = svg("path");
  const hint = svg("text", { x: 50, y: 52, "text-anchor": "middle" }, scene.text("invitation"));
  let stroke = null;
  const extend = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      pad.getScreenCTM().inverse(),
    );
    const point = [Math.round(at.x), Math.round(at.y)];
    const { before } = stroke;
    if (
      String(point) === String(stroke.points.at(-1)) ||
      before.flat().length + stroke.points.length >= MOST_POINTS
    )
      return;
    stroke.points.push(point);
    scene.set({ strokes: [...before, [...stroke.points]] });
  };
  const pad = svg(
    "svg",
    {
      class: "sketchpad",
      viewBox: "0 0 100 100",
      role: "img",
      "aria-label": scene.text("invitation"),
      onpointerdown: (event) => {
        // The sample gives way to the first stroke.
        const sample = String(scene.state.strokes) === String(scene.defaults.strokes);
        stroke = {
          id: event.pointerId,
          before: (!sample && scene.state.strokes) || [],
          points: [],
        };
        pad.setPointerCapture(event.pointerId);
        extend(event);
      },
      onpointermove: (event) => event.pointerId === stroke?.id && extend(event),
    },
    ink,
    hint,
  );
  pad.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  pad.addEventListener("lostpointercapture", () => (stroke = null));
  scene.changed.listen(({ strokes }) => {
    fill(ink, { d: strokes && pathOf(strokes) });
    hint.style.display = strokes ? "none" : "";
  });
  return pad;
}
