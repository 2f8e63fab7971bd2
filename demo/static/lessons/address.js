/** A lesson's address, "#lessons/NAME?SCENE.CONTROL=JSON&…", has each control that was moved. */

const INTERVAL = 320; // milliseconds; browsers limit how often an address may change

/** Each lesson's latest address, so that a visit to another lesson loses nothing. */
const latest = new Map();
let [pending, written] = [null, 0];

/** The lesson's name, "" for none in particular, or null for another tab. */
export const lessonInAddress = () => location.hash.match(/^#lessons\/?([\w-]*)/)?.[1] ?? null;

export const addressOf = (lesson) => latest.get(lesson) ?? `#lessons/${lesson}`;

export function stateInAddress(scene) {
  const pairs = [...new URLSearchParams(location.hash.split("?")[1])];
  return Object.fromEntries(
    pairs
      .filter(([key]) => key.startsWith(`${scene}.`))
      .map(([key, value]) => [key.slice(scene.length + 1), JSON.parse(value)]),
  );
}

export function writeAddress(lesson, scenes) {
  const pairs = scenes.flatMap(({ name, linkedState: state, defaults }) =>
    Object.keys(defaults)
      .filter((key) => JSON.stringify(state[key]) !== JSON.stringify(defaults[key]))
      .map((key) => [`${name}.${key}`, JSON.stringify(state[key])]),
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
