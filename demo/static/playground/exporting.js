/** The project file, figures and tables. */

import { download } from "../shell/dom.js";
import { fetchFile } from "../shell/server.js";
import { guarded } from "./actions.js";
import { classAt, insight, whenSettled } from "./insight.js";
import { sendable } from "./pictures.js";
import { work } from "./work.js";

export const saveProject = guarded(async () => {
  const classes = work.classes.map(({ name, style, examples }) => ({
    name,
    style,
    pictures: examples.map((example) => sendable(example.picture)),
  }));
  const { settings, credit, pad } = work;
  const file = await fetchFile("save", {
    classes,
    settings,
    credit,
    query: pad && sendable(pad.picture),
  });
  download(file, "protonet-project.zip");
});

/** @param {"map" | "plane" | "results" | "embeddings"} what */
export const exportFile = guarded(async (what, suffix) => {
  const file = await whenSettled((task, request) =>
    fetchFile("export", {
      ...request,
      what,
      classes: task.classes
        .map((_, label) => classAt(task, label))
        .map(({ name, style }) => ({ name, style })),
      query: insight.answer && sendable(insight.answer.picture),
      ...(["map", "plane"].includes(what) && { format: suffix }),
      ...(what === "map" && { map: insight.map?.key, thumbnails: task.examples.map(smallPicture) }),
    }),
  );
  download(file, `protonet-${what}.${suffix}`);
});

const smallPicture = ({ picture: { strokes, thumbnail } }) =>
  sendable({ strokes, data: thumbnail?.split(",")[1] });
