/** The language and the projector view. Both live in the address, so they outlast a reload. */

import { fill, find } from "../dom.js";
import { setup } from "../setup.js";

/** @param {string} name @param {string | null} value */
function addressWith(name, value) {
  const address = new URL(location.href);
  if (value === null) address.searchParams.delete(name);
  else address.searchParams.set(name, value);
  return address;
}

export function startDisplay() {
  const page = find(".page");
  document.documentElement.lang = page.lang = setup.language === "zh" ? "zh-Hans" : setup.language;
  const [[other, name]] = Object.entries(setup.languages).filter(([key]) => key !== setup.language);
  const onclick = () => location.assign(addressWith("lang", other));
  fill(find("#language"), { lang: other, onclick }, name);

  /** @param {boolean} on */
  const setProjector = (on) => {
    // Gradio's base has no query, so a link to "#…" would reload the page without these settings.
    document.querySelector("base")?.setAttribute("href", location.href);
    page.classList.toggle("projector", on);
    fill(find("#projector"), { "aria-pressed": String(on) });
  };
  setProjector(new URLSearchParams(location.search).has("projector"));
  find("#projector").onclick = () => {
    const on = !page.classList.contains("projector");
    history.replaceState(null, "", addressWith("projector", on ? "" : null));
    setProjector(on);
  };
}
