/** Where other people's devices can reach this page. */

import { setup } from "../setup.js";
import { t } from "../text.js";

const { reach } = setup;
const isPrivate =
  reach.colab || /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);

export const isOnlyHere = () => isPrivate && !reach.public && !reach.local.length;

/** Returns the page's addresses, the likeliest first. */
export function pageAddresses() {
  const here = location.origin + location.pathname;
  if (reach.public) return [reach.public, ...reach.local];
  return isPrivate && reach.local.length ? reach.local : [here];
}

/** Says who can reach the app, if it is shared on the internet. */
export const publicNote = () => reach.public && t(reach.login ? "reach.login" : "reach.public");
