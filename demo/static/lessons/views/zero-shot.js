import { pathOf } from "../../playground/pictures.js";
import { fill, html, svg } from "../../shell/dom.js";
import { localName, t } from "../../shell/text.js";
import { action, choice } from "../controls.js";
import { number, share } from "../numerals.js";
import { CLASSES } from "../plane.js";
import { caption, circle, note, Plot, symbol } from "../plot.js";
import { markedIf, meter, table, tag } from "../table.js";

const LANDMARKS = ["cat", "car", "sun", "fork", "flower", "door", "snake"];
const MOST_POINTS = 1500; // the drawing travels in the address

export function described(scene) {
  const { attributes, presets, landmarks, doodles, birds } = scene.lesson.cast;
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
    { "aria-label": scene.say("preset"), onchange: () => edit(presets[preset.value] ?? []) },
    html("option", { value: "own", disabled: "" }, scene.say("custom")),
    html("option", { value: "none" }, scene.say("blank")),
    Object.keys(presets).map((name) => html("option", { value: name }, localName(name))),
  );
  const ticks = html("div", { class: "ticks" }, chips);
  scene.changed.listen(() => {
    chips.forEach((chip, n) =>
      fill(chip, { "aria-pressed": String(ticked().includes(attributes[n])) }),
    );
    preset.value = presetOf(ticked()) ?? (ticked().length ? "own" : "none");
  });

  const map = new Plot(scene.say("described.picture"), { height: () => 200 });
  const gliders = CLASSES.map((entry) =>
    map.glider(symbol(entry, 10), caption(entry.name, 0, -15, entry)),
  );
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
    draw({ classes, editing }, { prototypes, alike, distances, probabilities, winner }) {
      map.frame(Object.values(landmarks), 0.12);
      map.draw([
        Object.values(landmarks).map((at) => map.place(at, circle(1.5, "speck"))),
        LANDMARKS.map((name) => map.place(landmarks[name], note(localName(name), 0, -3))),
      ]);
      gliders.forEach((glideTo, n) => glideTo(prototypes[n]));
      numbers.show(
        [t("lesson.class"), ...["alike", "distance", "probability"].map((key) => scene.say(key))],
        CLASSES.map((entry, n) => [
          tag({
            ...entry,
            name: [entry.name, localName(presetOf(classes[n]))].filter(Boolean).join(": "),
          }),
          html("span", { class: "small" }, alike[n].map(localName).join(", ")),
          distances ? markedIf(n === winner, number(distances[n], 2)) : "–",
          distances ? meter(entry, probabilities[n]) : "–",
        ]),
      );
      return {
        name: CLASSES[editing].name,
        ticks: classes[editing].length,
        attributes: attributes.length,
        distance: distances && number(distances[editing], 2),
        seen: doodles.seen,
        doodles: share(doodles.test.accuracy),
        birds: share(birds.test.accuracy),
        birdWay: birds.test.way,
      };
    },
  };
}

function sketchpad(scene) {
  const ink = svg("path");
  const hint = note(scene.say("invitation"), 50, 52);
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
      "aria-label": scene.say("invitation"),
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
