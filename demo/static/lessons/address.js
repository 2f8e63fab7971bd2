/** A lesson's address, "#lessons/NAME?SCENE.CONTROL=JSON&…", has each control that was moved. */

const INTERVAL = 320; // milliseconds; browsers limit how often an address may change

/**
 * Each lesson's latest address, so that a visit to another lesson loses nothing.
 * @type {Map<string, string>}
 */
const latest = new Map();
let [pending, written] = [0, 0];

/** Returns the lesson's name, "" for none in particular, or null on another tab. */
export const lessonInAddress = () => location.hash.match(/^#lessons\/?([\w-]*)/)?.[1] ?? null;

/** @param {string} lesson */
export const addressOf = (lesson) => latest.get(lesson) ?? `#lessons/${lesson}`;

/** @param {string} scene */
export function stateInAddress(scene) {
  const pairs = [...new URLSearchParams(location.hash.split("?")[1])];
  return Object.fromEntries(
    pairs
      .filter(([key]) => key.startsWith(`${scene}.`))
      .map(([key, value]) => [key.slice(scene.length + 1), JSON.parse(value)]),
  );
}

/** @param {string} lesson @param {AnyScene[]} scenes */
export function writeAddress(lesson, scenes) {
  const pairs = scenes.flatMap(({ name, linkedState: state, defaults }) =>
    Object.entries(state)
      .map(([key, value]) => [key, JSON.stringify(value)])
      .filter(([key, json]) => json !== JSON.stringify(Reflect.get(defaults, key)))
      .map(([key, json]) => [`${name}.${key}`, json]),
  );
  const query = String(new URLSearchParams(pairs)).replaceAll("%2C", ",");
  latest.set(lesson, `#lessons/${lesson}${query && `?${query}`}`);
  const before = location.hash;
  const write = () => {
    written = performance.now();
    if (location.hash === before) history.replaceState(null, "", addressOf(lesson));
  };
  clearTimeout(pending);
  pending = setTimeout(write, written + INTERVAL - performance.now());
}
