/** The project file, a link, figures and tables. */

import { isOnlyHere, pageAddresses } from "../shell/addresses.js";
import { download, html } from "../shell/dom.js";
import { ask, notify } from "../shell/notices.js";
import { call, fetchFile } from "../shell/server.js";
import { t } from "../shell/text.js";
import { guarded } from "./actions.js";
import { classAt, insight, whenSettled } from "./insight.js";
import { sendable } from "./pictures.js";
import { allExamples, exampleWithId, work } from "./work.js";

function project() {
  const classes = work.classes.map(({ name, style, examples }) => ({
    name,
    style,
    pictures: examples.map((example) => sendable(example.picture)),
  }));
  const { settings, credit } = work;
  const query = ownQuery();
  return { classes, settings, credit, query: query && sendable(query), held_out: heldOut() };
}

/** The pad's picture, unless it is a student's query, which stays in the room. */
function ownQuery() {
  const { picture = null, origin } = work.pad ?? {};
  return origin && !exampleWithId(origin) ? null : picture;
}

/** Where the example on the pad is: its class's index, and its index in that class. */
function heldOut() {
  const places = work.classes.map(({ examples }, label) => [
    label,
    examples.findIndex(({ id }) => id === work.pad?.heldOut),
  ]);
  return places.find(([, index]) => index >= 0) ?? null;
}

export const saveProject = guarded(async () =>
  download(await fetchFile("save", project()), "protonet-project.zip"),
);

export const shareLink = guarded(async () => {
  const drawn = !ownQuery()?.data && allExamples().every(({ picture }) => picture.strokes);
  const { link } = drawn ? await call("link", project()) : {};
  if (!link) {
    await saveProject();
    return notify("hint", t(drawn ? "link.tooLarge" : "link.notDrawn"));
  }
  const text = html("input", {
    type: "text",
    readonly: "",
    value: `${pageAddresses()[0]}#set/${link}`,
    "aria-label": t("link"),
  });
  const note = html("p", {}, t(isOnlyHere() ? "link.onlyHere" : "link.help"));
  const asked = ask(t("link"), [note, text], t("link.copy"));
  // The newer clipboard API does not exist on plain http://.
  text.form.onsubmit = ({ submitter }) => {
    text.select();
    if (submitter.value === "yes") document.execCommand("copy");
  };
  text.select();
  if (await asked) notify("hint", t("link.copied"), { seconds: 4 });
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
