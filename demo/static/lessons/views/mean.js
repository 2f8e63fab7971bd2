/** Lesson views for the mean: prototypes of movable points, and accuracy by the number of shots. */

import { clamp } from "../../core/plots/geometry.js";
import { t } from "../../core/text.js";
import { action, toggle } from "../controls.js";
import * as marks from "../marks.js";
import { number, percentTick, share } from "../numerals.js";
import { BOUNDS, CLASSES, named, Plane, queryHandle } from "../plane.js";
import { Plot, steps, ticks } from "../plot.js";
import { lessonClass } from "../scene.js";
import { table, tag } from "../table.js";

const MOST = 8;
const METHODS = /** @type {const} */ (["prototypes", "matching", "nearest"]);

/** @type {View<"mean/points">} */
export function points(scene) {
  const plane = new Plane(scene, (state) => [
    ...state.classes.flatMap((members, label) =>
      members.map((at, n) => ({
        name: t("lesson.example", { number: n + 1, name: CLASSES[label].name }),
        at,
        mark: marks.example(CLASSES[label]),
        moved: (/** @type {XY} */ to) => ({
          classes: state.classes.with(label, members.with(n, to)),
        }),
      })),
    ),
    queryHandle(state),
  ]);
  /** @param {XY[]} members */
  const nearby = (members) =>
    members[Math.floor(Math.random() * members.length)].map(
      (value, axis) => +clamp(value + 2.4 * Math.random() - 1.2, BOUNDS[axis]).toFixed(1),
    );
  /** @type {Record<string, (members: XY[], label: number) => XY[] | false>} */
  const edits = {
    more: (members) => members.length < MOST && [...members, nearby(members)],
    fewer: (members) => members.length > 1 && members.slice(0, -1),
    outlier: (members, label) =>
      !label && members.length < MOST && [...members, [5, 2 - members.length / 2]],
  };
  return {
    controls: Object.entries(edits).map(([word, edit]) =>
      action(
        scene,
        word,
        ({ classes }) =>
          classes.some(edit) && { classes: classes.map((old, n) => edit(old, n) || old) },
      ),
    ),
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

/** @type {View<"mean/shots">} */
export function shots(scene) {
  const margin = [44, 28, 16, 46];
  const plot = new Plot(scene.text("shots.picture"), { height: 230, margin });
  const methods = METHODS.map((name, n) => lessonClass(n + 5, scene.text(name)));
  const numbers = table();
  // Shots are spaced evenly, as most of the change is in the first few.
  /** @param {{shot: number}[]} rows @param {number} shot */
  const place = (rows, shot) => Math.max(0, rows.filter((row) => row.shot <= shot).length - 1);
  plot.handles(scene, ({ shot }) => {
    const rows = scene.shown?.reply.rows;
    if (!rows) return [];
    const along = plot.alongBottom(place(rows, shot), [0, rows.length - 1]);
    const knob = { name: scene.text("shot"), step: 1, mark: marks.knob() };
    return [{ ...knob, ...along, moved: ([index]) => ({ shot: rows[index].shot }) }];
  });
  return {
    controls: [toggle(scene, "own")],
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
      const index = place(rows, shot);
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
      /** @param {string} text */
      const interval = (text) => (own ? [] : [text]);
      numbers.show(
        [scene.text("method"), scene.text("at", row), ...interval(scene.text("interval"))],
        METHODS.map((m, n) => [
          tag(methods[n]),
          share(row[m].accuracy),
          ...interval(`± ${number(100 * (row[m].ci95 ?? 0))}`),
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

/**
 * Says how the mean fares against nearest neighbour. It is level while their intervals overlap.
 * @param {import("../../core/api").ShotRow} row
 */
function outcome({ shot, prototypes, nearest }) {
  const lead = prototypes.accuracy - nearest.accuracy;
  if (shot === 1) return "same";
  if (Math.abs(lead) <= (prototypes.ci95 ?? 0) + (nearest.ci95 ?? 0)) return "level";
  return lead > 0 ? "ahead" : "behind";
}
