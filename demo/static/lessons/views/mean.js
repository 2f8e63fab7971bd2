import { t } from "../../shell/text.js";
import { action, ownToggle } from "../controls.js";
import { number, pair, share } from "../numerals.js";
import { CLASSES, Plane, queryHandle } from "../plane.js";
import { caption, Plot, ring, steps, symbol } from "../plot.js";
import { lessonClass } from "../scene.js";
import { table, tag } from "../table.js";

const MOST = 8;
const METHODS = ["prototypes", "matching", "nearest"];

export function points(scene) {
  const plane = new Plane(scene, (state) => [
    ...state.classes.flatMap((members, label) =>
      members.map((at, n) => ({
        id: `${label}-${n}`,
        name: t("lesson.example", { number: n + 1, name: CLASSES[label].name }),
        at,
        look: () => [symbol(CLASSES[label], 7, "hollow")],
        moved: (to) => ({ classes: state.classes.with(label, members.with(n, to)) }),
      })),
    ),
    queryHandle(state),
  ]);
  const nearby = (members) =>
    members[Math.floor(Math.random() * members.length)].map((value, axis) => {
      const reach = [5.8, 3.8][axis];
      return +Math.max(-reach, Math.min(reach, value + 2.4 * Math.random() - 1.2)).toFixed(1);
    });
  const grown = (members) => (members.length < MOST ? [...members, nearby(members)] : members);
  return {
    controls: [
      action(
        scene,
        "more",
        ({ classes }) => classes.some((m) => m.length < MOST) && { classes: classes.map(grown) },
      ),
      action(
        scene,
        "fewer",
        ({ classes }) =>
          classes.some((m) => m.length > 1) && {
            classes: classes.map((members) => members.slice(0, Math.max(1, members.length - 1))),
          },
      ),
      action(
        scene,
        "outlier",
        ({ classes }) =>
          classes[0].length < MOST && {
            classes: classes.with(0, [...classes[0], [5, 2 - classes[0].length / 2]]),
          },
      ),
    ],
    picture: plane.element,
    draw({ classes, query }, { prototypes, cells, distances, winner }) {
      plane
        .measure()
        .draw([
          plane.tinted(cells),
          classes.map((members, n) =>
            members.map((at) => plane.line([at, prototypes[n]], "tie", CLASSES[n])),
          ),
          plane.line([query, prototypes[winner]], "link"),
          prototypes.map((at, n) =>
            plane.place(at, symbol(CLASSES[n], 12), caption(CLASSES[n].name, 0, -18, CLASSES[n])),
          ),
        ]);
      const sum = (axis) =>
        classes[0]
          .map((at) => number(at[axis]))
          .join(" + ")
          .replaceAll("+ −", "− ");
      return {
        xs: sum(0),
        ys: sum(1),
        count: classes[0].length,
        cx: number(prototypes[0][0], 2),
        cy: number(prototypes[0][1], 2),
        query: pair(query),
        ...Object.fromEntries(distances.map((d, n) => [`d${CLASSES[n].name}`, number(d)])),
        winner: CLASSES[winner].name,
      };
    },
  };
}

export function shots(scene) {
  const margin = [40, 26, 16, 38];
  const plot = new Plot(scene.say("shots.picture"), { height: () => 230, margin });
  const methods = METHODS.map((name, n) => lessonClass(n + 5, scene.say(name)));
  const numbers = table();
  // Shots are spaced evenly, as most of the change is in the first few.
  const place = (shot) =>
    Math.max(
      0,
      scene.shown.reply.rows.findLastIndex((row) => row.shot <= shot),
    );
  plot.handles(scene, ({ shot }) => [
    {
      id: "shot",
      name: scene.say("shot"),
      ...plot.alongBottom(place(shot), [0, scene.shown.reply.rows.length - 1]),
      step: 1,
      look: () => [ring(8)],
      moved: ([index]) => ({ shot: scene.shown.reply.rows[index].shot }),
    },
  ]);
  return {
    controls: [ownToggle(scene)],
    picture: [plot.element, numbers.element],
    draw({ shot, own }, { rows, way, episodes }) {
      const least = Math.min(...rows.flatMap((row) => METHODS.map((m) => row[m].accuracy)));
      const floor = Math.min(90, 10 * Math.floor(10 * least - 0.2));
      Object.assign(plot, { x: [-0.2, rows.length - 0.8], y: [floor, 101] });
      plot.measure().axes(steps(0, rows.length - 1), steps(floor, 100, floor < 60 ? 10 : 5), {
        xText: (n) => ` ${rows[n].shot} `,
        yText: (value) => `${value}%`,
        xTitle: scene.say("shot"),
        yTitle: scene.say(own ? "ownAccuracy" : "accuracy", { way, episodes }),
      });
      const curves = METHODS.map((method, n) => {
        const spots = rows.map((row, index) => [index, 100 * row[method].accuracy]);
        return [
          plot.line(spots, "curve", methods[n]),
          spots.map((at) => plot.place(at, symbol(methods[n], 6))),
        ];
      });
      const index = place(shot);
      plot.draw([plot.vertical(index, plot.y, "link"), curves.reverse()]);
      const row = rows[index];
      numbers.show(
        [scene.say("method"), scene.say("at", row), scene.say("interval")],
        METHODS.map((m, n) => [
          tag(methods[n]),
          share(row[m].accuracy),
          `± ${number(100 * row[m].ci95)}`,
        ]),
      );
    },
  };
}
