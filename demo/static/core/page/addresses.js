/** Where other people's devices can reach this page. */

import { setup } from "../setup.js";

const isLoopback = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);

export const isOnlyHere = () => isLoopback && !setup.addresses.length;

/** Returns the page's addresses, the likeliest first. */
export const pageAddresses = () =>
  isLoopback && setup.addresses.length ? setup.addresses : [location.origin + location.pathname];
