/** Finds and builds elements. Strings always become text nodes, never markup. */

/** Returns the page's elements that match. @param {string} selector @returns {HTMLElement[]} */
export const findAll = (selector) => Array.from(document.querySelectorAll(`#protonet ${selector}`));
/** Returns the first match, for an element that is expected. @param {string} selector */
export const find = (selector) =>
  /** @type {HTMLElement} */ (document.querySelector(`#protonet ${selector}`));
/** @param {string} selector */
export const findInput = (selector) => /** @type {HTMLInputElement} */ (find(selector));
/** @param {string} id */
export const byTestId = (id) => find(`[data-testid="${id}"]`);
/** Returns the nearest match around an event's target. @param {unknown} target */
export const closest = (target, selector = "*") =>
  target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(selector)) : null;

/** @type {(namespace: string) => Builder<never>} */
const builder =
  (namespace) =>
  (selector, first, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
    if (classes.length) element.classList.add(...classes);
    const isChild = !first || typeof first !== "object" || first instanceof Node;
    if (isChild || Array.isArray(first)) fill(element, {}, first, children);
    else fill(element, /** @type {Attributes<Element>} */ (first), children);
    return /** @type {never} */ (element);
  };

/** Builds `html("tag.class", attributes?, ...children)`. @type {Builder<HTMLElementTagNameMap>} */
export const html = builder("1999/xhtml");
/** @type {Builder<SVGElementTagNameMap>} */
export const svg = builder("2000/svg");

/**
 * Sets attributes and `on…` handlers, and appends children. False and null remove an attribute.
 * @type {<E extends Element>(element: E, attributes: Attributes<E>, ...children: Child[]) => E}
 */
export function fill(element, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    // What a handler returns is dropped, as `false` would cancel the event.
    if (typeof value === "function")
      Reflect.set(element, name, (/** @type {Event} */ event) => void value(event));
    else if (value === false || value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
  }
  element.append(...flatten(children));
  return element;
}

/** Flattens nested lists, and drops their falsy items. @type {<T>(items: Nested<T>) => T[]} */
export const flatten = (items) =>
  Array.isArray(items) ? items.flatMap(flatten) : items ? [items] : [];

/** @param {Element} element @param {Child[]} children */
export const setChildren = (element, ...children) => element.replaceChildren(...flatten(children));

/**
 * Sets an element's text if it differs. Setting it again would cost a layout and be read aloud.
 * @param {Node | null} element @param {string} text
 */
export function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const itemIds = new WeakMap();

/**
 * Gives `parent` one child per item. A child is reused for the same `id`, so that it keeps the
 * focus and its moves can be animated.
 * @template {{id: string}} T @template {Element} E @param {Element} parent @param {T[]} items
 * @param {(item: T) => E} create @param {(child: E, item: T, index: number) => void} update
 */
export function reconcile(parent, items, create, update) {
  const children = /** @type {E[]} */ ([...parent.children]);
  const known = new Map(children.map((child) => [itemIds.get(child), child]));
  const wanted = new Set(items.map((item) => item.id));
  for (const [id = "", child] of known) if (!wanted.has(id)) child.remove();
  let next = parent.firstElementChild;
  items.forEach((item, index) => {
    const child = known.get(item.id) ?? create(item);
    itemIds.set(child, item.id);
    update(child, item, index);
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  });
}

/** Builds a table's row of `tag` cells. @param {"th" | "td"} tag @param {Child[]} cells */
export const cellsOf = (tag, cells, attributes = {}) =>
  cells.map((cell) => html(tag, attributes, cell));

/**
 * Calls `take` with the chosen files, and lets the same file be chosen again.
 * @param {HTMLInputElement} input @param {(files: File[]) => void} take
 */
export function onFiles(input, take) {
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) take(files);
  };
  return input;
}

/**
 * Opens the browser's file chooser. Its input stays in the page, as iOS can discard one that is
 * not there before it reports the choice.
 * @param {Record<string, string>} attributes @param {(files: File[]) => void} take
 */
export function chooseFiles(attributes, take) {
  const input = html("input", { type: "file", id: "chooser", hidden: "", ...attributes });
  find("#chooser")?.remove();
  find(".page").append(onFiles(input, take));
  input.click();
}

/** The key code of a press that an input method takes. Safari gives no other sign of its Enter. */
const COMPOSING = 229;

/** Hides from the page's handlers the keys that an input method takes, as in typing Chinese. */
export function hideComposingKeys() {
  /** @param {KeyboardEvent} event */
  const hide = (event) => {
    if (event.isComposing || event.keyCode === COMPOSING) event.stopPropagation();
  };
  addEventListener("keydown", hide, { capture: true });
}

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Resolves once the sheets beside a module apply. @param {string} base @param {string[]} names */
export const loadStylesheets = (base, names) =>
  Promise.all(
    names.map((name) => {
      const link = html("link", { rel: "stylesheet", href: new URL(`${name}.css`, base) });
      return new Promise((onload) => document.head.append(fill(link, { onload })));
    }),
  );

/** Returns how much the projector view enlarges the page. */
export const pageZoom = () => Number(getComputedStyle(find(".page")).zoom);

/**
 * Returns an element's box in the window's pixels, which are also a pointer's. Use it in place of
 * `getBoundingClientRect`, from which Safari before 26.4 leaves the page's zoom out.
 * @param {Element} element
 */
export function boxOnScreen(element) {
  const page = find(".page");
  const isLeftOut = Math.abs(page.getBoundingClientRect().width - page.offsetWidth) < 1;
  const zoom = isLeftOut ? pageZoom() : 1;
  const { x, y, width, height } = element.getBoundingClientRect();
  const [left, top] = [(x + scrollX) * zoom - scrollX, (y + scrollY) * zoom - scrollY];
  return new DOMRect(left, top, width * zoom, height * zoom);
}

/**
 * Returns a pointer's position in an element's own pixels, which a zoom may enlarge.
 * @param {Element} element @param {MouseEvent} event
 */
export function pointerOn(element, { clientX, clientY }) {
  const [{ x, y }, zoom] = [boxOnScreen(element), pageZoom()];
  return [(clientX - x) / zoom, (clientY - y) / zoom];
}

/**
 * Stops touches from scrolling. Safari ignores `touch-action` inside an SVG, and elsewhere a quick
 * stroke would end as a fling that swallows the next tap. @param {Element} element
 */
export const preventTouchScroll = (element) =>
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });

/**
 * Follows drags on an element. `start` is called at the press, and returns the handler of moves.
 * @param {SVGElement} element @param {(press: PointerEvent) => (move: PointerEvent) => void} start
 */
export function onDrag(element, start) {
  element.onpointerdown = (press) => {
    element.setPointerCapture(press.pointerId);
    const move = start(press);
    element.onpointermove = (event) => void (event.pointerId === press.pointerId && move(event));
  };
  element.addEventListener("lostpointercapture", () => (element.onpointermove = null));
  preventTouchScroll(element);
}
