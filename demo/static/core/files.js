/** The files that more than one tab handles: an uploaded picture, the project file and its link. */

import { call, checkLimit, fetchFile } from "./client.js";
import { download, find, html } from "./dom.js";
import { isOnlyHere, pageAddresses } from "./page/addresses.js";
import { confirmDialog, dismiss, notify, reportingErrors } from "./page/notices.js";
import { toPayload } from "./pictures.js";
import { signal } from "./signals.js";
import { placeOnPad } from "./store/actions.js";
import { allExamples, exampleWithId, setUpload, store } from "./store/store.js";
import { t } from "./text.js";

/** Has the server read a file as a picture. @param {File} file @returns {Promise<Picture>} */
export function readPicture(file) {
  checkLimit("PICTURE_BYTES", file.size, file.name);
  return call("picture", file);
}

/** @param {File} file */
export const isArchive = (file) => /\.(zip|tm)$/i.test(file.name);

/** A student's classes are the room's, which judges one picture at a time. */
export const takesManyQueries = () => find(".page").dataset.view !== "student";

/** Fires with several files, or a zip, that were given as the query. @type {Signal<[File[]]>} */
export const manyQueries = signal();

/** Covers the pad with a file at once, so that it is what gets added. @type {Action<[File[]]>} */
export const uploadQuery = reportingErrors(async (files) => {
  const [file, ...others] = files;
  if ((others.length || isArchive(file)) && takesManyQueries()) return manyQueries.fire(files);
  const upload = { file, picture: readPicture(file) };
  dismiss("problem");
  setUpload(upload);
  if (others.length) notify("hint", t("pad.onlyOne", file), { seconds: 8 });
  try {
    const picture = await upload.picture;
    if (store.upload === upload) placeOnPad(picture);
  } finally {
    if (store.upload === upload) setUpload(undefined);
  }
});

/** @returns {RequestTo<"save">} */
function project() {
  const { settings, credit, pad } = store;
  const classes = store.classes.map(({ name, style, examples }) => ({
    name,
    style,
    pictures: examples.map((example) => toPayload(example.picture)),
  }));
  // A student's query stays in the room.
  const query = pad && (!pad.origin || exampleWithId(pad.origin)) ? toPayload(pad.picture) : null;
  const indices = store.classes.map(({ examples }) =>
    examples.findIndex(({ id }) => !pad?.erased && id === pad?.heldOut),
  );
  const label = indices.findIndex((index) => index >= 0);
  return { classes, settings, credit, query, held_out: label < 0 ? null : [label, indices[label]] };
}

export const saveProject = reportingErrors(async () =>
  download(await fetchFile("save", project()), "protonet-project.zip"),
);

export const shareLink = reportingErrors(async () => {
  const request = project();
  const drawn = !request.query?.data && allExamples().every(({ picture }) => picture.strokes);
  const link = drawn && (await call("link", request)).link;
  if (!link) {
    await saveProject();
    return notify("hint", t(drawn ? "link.tooLarge" : "link.notDrawn"));
  }
  const value = `${pageAddresses()[0]}#set/${link}`;
  const text = html("input", { type: "text", readonly: "", value, "aria-label": t("link") });
  const note = html("p", t(isOnlyHere() ? "link.onlyHere" : "link.help"));
  const copied = confirmDialog(t("link"), [note, text], t("link.copy"), () => {
    text.select();
    document.execCommand("copy"); // the newer clipboard API does not exist on plain http://
  });
  text.select();
  if (await copied) notify("hint", t("link.copied"), { seconds: 4 });
});
