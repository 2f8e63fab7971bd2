/** Messages over the page, and dialogs. */

import { find, html } from "./dom.js";
import { localMessage, t } from "./text.js";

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
 * @param {string} topic
 * @param {string} message
 * @param {{tone?: "problem", actions?: [string, () => void][], details?: string[],
 *   progress?: number[], seconds?: number}} options Without `seconds`, it stays.
 */
export function notify(topic, message, { tone, actions = [], details, progress, seconds } = {}) {
  const act = (action) => () => {
    dismiss(topic);
    action();
  };
  const notice = html(
    "div",
    {
      class: `notice ${tone ?? ""}`,
      role: tone && "alert",
      "data-topic": topic,
      "data-starting": progress?.[1] === 0,
    },
    html("span", {}, message),
    actions.map(([label, action]) => html("button", { onclick: act(action) }, label)),
    progress
      ? html("progress", progress[1] ? { value: progress[0], max: progress[1] } : {})
      : html(
          "button",
          { class: "quiet", "aria-label": t("close"), onclick: () => dismiss(topic) },
          "×",
        ),
    details?.length &&
      html(
        "ul",
        {},
        details.map((line) => html("li", {}, localMessage(line))),
      ),
  );
  if (shown.has(topic)) shown.get(topic).replaceWith(notice);
  else find("#notices").append(notice);
  shown.set(topic, notice);
  if (seconds) setTimeout(() => shown.get(topic) === notice && dismiss(topic), 1000 * seconds);
}

export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

export const sentence = (error) =>
  localMessage(error.message).replace(/([^.?!。？！])$/, `$1${t("stop")}`);

export const complain = (error) => notify("problem", sentence(error), { tone: "problem" });

/** Resolves to whether the person pressed `confirm`. */
export function ask(title, content, confirm) {
  const dialog = html(
    "dialog",
    { "aria-label": title },
    html(
      "form",
      { method: "dialog" },
      html("h3", {}, title),
      content,
      html(
        "div",
        { class: "row" },
        html("button", { class: "primary", value: "yes" }, confirm),
        html("button", { value: "no" }, t("cancel")),
      ),
    ),
  );
  find(".page").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue === "yes");
      dialog.remove();
    };
  });
}
