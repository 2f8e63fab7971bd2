import { t } from "../../shell/text.js";
import { action, ownToggle } from "../controls.js";
import * as marks from "../marks.js";
import { number, percentTick, share } from "../numerals.js";
import { BOUNDS, CLASSES, named, Plane, queryHandle } from "../plane.js";
import { Plot, steps, ticks } from "../plot.js";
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
        mark: marks.example(CLASSES[label]),
        moved: (to) => ({ classes: state.classes.with(label, members.with(n, to)) }),
      })),
    ),
    queryHandle(state),
  ]);
  const nearby = (members) =>
    members[Math.floor(Math.random() * members.length)].map((value, axis) => {
      const [least, most] = BOUNDS[axis];
      return +Math.max(least, Math.min(most, value + 2.4 * Math.random() - 1.2)).toFixed(1);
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
    draw({ classes, query }, { prototypes, cells, winners }) {
      plane.whole().draw(
        [
          plane.tinted(cells),
          classes.map((members, n) =>
            members.map((at) => plane.line([at, prototypes[n]], "tie", CLASSES[n])),
          ),
          winners.map((n) => plane.line([query, prototypes[n]], "link")),
        ],
        CLASSES.map((entry, n) => ({
          at: prototypes[n],
          mark: marks.prototype(entry),
          label: entry.name,
        })),
      );
      return { variant: winners.length > 1 ? "tie" : "joins", winner: named(winners) };
    },
  };
}

export function shots(scene) {
  const margin = [44, 28, 16, 46];
  const plot = new Plot(scene.text("shots.picture"), { height: () => 230, margin });
  const methods = METHODS.map((name, n) => lessonClass(n + 5, scene.text(name)));
  const numbers = table();
  // Shots are spaced evenly, as most of the change is in the first few.
  const place = (shot) =>
    Math.max(
      0,
      scene.shown.reply.rows.findLastIndex((row) => row.shot <= shot),
    );
  const handle = ({ shot }) => ({
    id: "shot",
    name: scene.text("shot"),
    ...plot.alongBottom(place(shot), [0, scene.shown.reply.rows.length - 1]),
    step: 1,
    mark: marks.knob(),
    moved: ([index]) => ({ shot: scene.shown.reply.rows[index].shot }),
  });
  plot.handles(scene, (state) => (scene.shown ? [handle(state)] : []));
  return {
    controls: [ownToggle(scene)],
    picture: [plot.element, numbers.element],
    draw({ shot, own }, { rows, way, episodes }) {
      const curves = METHODS.map((m) => rows.map((row, index) => [index, 100 * row[m].accuracy]));
      const least = Math.min(...curves.flat().map(([, accuracy]) => accuracy));
      const floor = Math.max(0, Math.min(90, 10 * Math.floor(least / 10 - 0.3)));
      const corners = [
        [-0.2, floor],
        [rows.length - 0.8, 100],
      ];
      plot.frame(corners, { equal: false }).axes(steps(0, rows.length - 1), ticks(plot.y), {
        xText: (n) => String(rows[n].shot),
        yText: percentTick,
        xTitle: scene.text("shot"),
        yTitle: scene.text(own ? "ownAccuracy" : "accuracy", { way, episodes }),
      });
      const index = place(shot);
      // Prototypes go last, so that they lie on top.
      plot.draw(
        [
          plot.vertical(index, plot.y, "link"),
          curves.map((spots, n) => plot.line(spots, "curve", methods[n])).reverse(),
        ],
        curves
          .map((spots, n) => spots.map((at) => ({ at, mark: marks.reading(methods[n]) })))
          .reverse(),
      );
      const row = rows[index];
      // Trials that share a few pictures would give an interval that is far too narrow.
      const interval = (text) => (own ? [] : [text]);
      numbers.show(
        [scene.text("method"), scene.text("at", row), ...interval(scene.text("interval"))],
        METHODS.map((m, n) => [
          tag(methods[n]),
          share(row[m].accuracy),
          ...interval(`± ${number(100 * row[m].ci95)}`),
        ]),
      );
      return {
        variant: [own ? "own" : "doodles", outcome(row)],
        shot: row.shot,
        mean: share(row.prototypes.accuracy),
        neighbour: share(row.nearest.accuracy),
      };
    },
  };
}

/** How the mean fares against nearest neighbour. It is level while their intervals overlap. */
function outcome({ shot, prototypes, nearest }) {
  const lead = prototypes.accuracy - nearest.accuracy;
  if (shot === 1) return "same";
  if (Math.abs(lead) <= prototypes.ci95 + nearest.ci95) return "level";
  return lead > 0 ? "ahead" : "behind";
}
