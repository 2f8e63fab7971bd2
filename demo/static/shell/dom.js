/** Builds elements. Strings always become text nodes, never markup. */

const SVG = "http://www.w3.org/2000/svg";

/** @type {(selector: string) => HTMLElement} */
export const find = (selector) => document.querySelector(`#protonet ${selector}`);
export const findInput = (selector) => /** @type {HTMLInputElement} */ (find(selector));
/** @type {(selector: string) => HTMLElement[]} */
export const findAll = (selector) => Array.from(document.querySelectorAll(`#protonet ${selector}`));
export const byTestId = (id) => find(`[data-testid="${id}"]`);
export const html = (tag, ...rest) => fill(document.createElement(tag), ...rest);
export const svg = (tag, ...rest) => fill(document.createElementNS(SVG, tag), ...rest);

/** Sets attributes, and `on…` handlers; false and null remove one. Appends the children. */
export function fill(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    // What a handler returns is dropped, as `false` would cancel the event.
    if (name.startsWith("on")) element[name] = (event) => void value(event);
    else if (value === false || value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** Only what is new: the same text again would cost a layout, and be read aloud twice. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives `parent` one child per item, reusing those whose `id` it has seen, so that focus stays
 * and moves can be animated.
 */
export function reconcile(parent, items, create, update) {
  const known = new Map([...parent.children].map((child) => [child.itemId, child]));
  const wanted = new Set(items.map((item) => item.id));
  for (const [id, child] of known) if (!wanted.has(id)) child.remove();
  let next = parent.firstElementChild;
  items.forEach((item, index) => {
    const child = known.get(item.id) ?? Object.assign(create(item), { itemId: item.id });
    update(child, item, index);
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  });
}

/** Calls `take` with the chosen files; the same file can then be chosen again. */
export function onFiles(input, take) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  };
  return input;
}

export const chooseFiles = (attributes, take) =>
  onFiles(html("input", { type: "file", ...attributes }), take).click();

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Resolves once a style sheet applies. */
export const styled = (href) =>
  new Promise((onload) => document.head.append(html("link", { rel: "stylesheet", href, onload })));

/** Where a pointer is on an element, in the element's own pixels, which a zoom may enlarge. */
export function pointerOn(element, { clientX, clientY }) {
  const { x, y, width } = element.getBoundingClientRect();
  const zoom = width / element.clientWidth;
  return [(clientX - x) / zoom, (clientY - y) / zoom];
}

/** A list of listeners. */
export function signal() {
  const listeners = [];
  return {
    listen: (listener) => listeners.push(listener),
    fire: (...values) => listeners.forEach((listener) => listener(...values)),
  };
}
