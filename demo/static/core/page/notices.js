/** Messages over the page, and dialogs. */

import { find, html } from "../dom.js";
import { t, translate } from "../text.js";

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/** Tells the style sheets how much room the notices take, so that they cover nothing. */
export function startNotices() {
  const [page, list] = [find(".page"), find("#notices")];
  new ResizeObserver(() => {
    page.style.setProperty("--notices-height", `${list.offsetHeight && list.offsetHeight + 8}px`);
  }).observe(list);
}

/**
 * Shows a message in place of the last one on its topic.
 * @param {string} topic @param {string} message @param {NoticeOptions} options
 */
export function notify(topic, message, { tone, actions = {}, details, progress, seconds } = {}) {
  if (!find("#notices")) return; // Gradio has yet to show the page, and the request will try again
  const close = () => dismiss(topic);
  const buttons = Object.entries(actions).map(([label, action]) => {
    const onclick = () => {
      close();
      action();
    };
    return html("button", { onclick }, label);
  });
  const lines = details?.map((line) => html("li", translate(line)));
  const notice = html(
    "div",
    {
      class: `notice ${tone ?? ""}`,
      role: tone && "alert",
      "data-topic": topic,
      "data-starting": progress?.[1] === 0,
    },
    html("span", message),
    buttons,
    progress
      ? html("progress", progress[1] ? { value: progress[0], max: progress[1] } : {})
      : html("button.quiet", { "aria-label": t("close"), onclick: close }, "×"),
    lines?.length ? html("ul", lines) : null,
  );
  const previous = shown.get(topic);
  if (previous) previous.replaceWith(notice);
  else find("#notices").append(notice);
  shown.set(topic, notice);
  if (seconds) setTimeout(() => shown.get(topic) === notice && dismiss(topic), 1000 * seconds);
}

/** @param {string} topic */
export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Returns an error's message as a sentence. @param {unknown} error */
export const errorText = (error) => messageOf(error).replace(/([^.?!。？！])$/, `$1${t("stop")}`);

/** @param {unknown} error */
export const showError = (error) => notify("problem", errorText(error), { tone: "problem" });

/**
 * Wraps an action so that its error, such as a limit, is shown and not thrown.
 * @type {<A extends unknown[]>(action: (...values: A) => unknown) => Action<A>}
 */
export const reportingErrors =
  (action) =>
  async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      showError(error);
    }
  };

/**
 * Resolves to whether `confirm` was pressed. `onConfirm` runs while the dialog is still open.
 * @param {string} title @param {Child} content @param {string} confirm
 * @param {() => void} [onConfirm] @returns {Promise<boolean>}
 */
export function confirmDialog(title, content, confirm, onConfirm) {
  const yes = html("button.primary", { value: "yes", onclick: () => onConfirm?.() }, confirm);
  const buttons = html("div.row", yes, html("button", { value: "no" }, t("cancel")));
  const form = html("form", { method: "dialog" }, html("h3", title), content, buttons);
  const dialog = html("dialog", { "aria-label": title }, form);
  find(".page").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue === "yes");
      dialog.remove();
    };
  });
}
