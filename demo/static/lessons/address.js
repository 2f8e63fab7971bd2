/** A lesson's address, "#lessons/NAME?SCENE.CONTROL=JSON&…", has each control that was moved. */

const SETTLING = 150; // milliseconds; browsers limit how often an address may change

let pending;

/** The lesson's name, "" for none in particular, or null for another tab. */
export const lessonInAddress = () => location.hash.match(/^#lessons\/?([\w-]*)/)?.[1] ?? null;

export function stateInAddress(scene) {
  const pairs = [...new URLSearchParams(location.hash.split("?")[1])];
  return Object.fromEntries(
    pairs
      .filter(([key]) => key.startsWith(`${scene}.`))
      .map(([key, value]) => [key.slice(scene.length + 1), JSON.parse(value)]),
  );
}

export function writeAddress(lesson, scenes) {
  clearTimeout(pending);
  const before = location.hash;
  pending = setTimeout(() => {
    const pairs = scenes.flatMap(({ name, state, defaults }) =>
      Object.keys(defaults)
        .filter((key) => JSON.stringify(state[key]) !== JSON.stringify(defaults[key]))
        .map((key) => [`${name}.${key}`, JSON.stringify(state[key])]),
    );
    const query = String(new URLSearchParams(pairs)).replaceAll("%2C", ",");
    if (location.hash === before)
      history.replaceState(null, "", `#lessons/${lesson}${query && `?${query}`}`);
  }, SETTLING);
}
