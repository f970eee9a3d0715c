// What the page shows is what its address says, so that everything can be linked, reloaded and gone back to.

const NO_ADDRESS = { view: "", feature: "", at: "", attempt: "", q: "", tags: "", status: "" };

/**
 * `at` is a scenario or another heading, as `path:line`; `attempt` counts from 1; `q` is the search.
 * @typedef {typeof NO_ADDRESS} Address
 */

export const address = { ...NO_ADDRESS };

/** @type {(isJump: boolean) => void} */
let showAddress = () => {};

/** @param {Partial<Address>} parts */
export function hrefOf(parts) {
  // Slashes, colons and the like mean nothing here, and an address is easier to read with them.
  const pairs = Object.entries(parts).filter(([, value]) => value).map(([key, value]) =>
    `${key}=${encodeURIComponent(value.toWellFormed()).replace(/%(2F|3A|40|2C)/g, decodeURIComponent)}`);
  return `#${pairs.join("&")}`;
}

/**
 * Another view or feature, under the same filters.
 * @param {Partial<Address>} parts
 */
export const filteredHrefOf = (parts) => hrefOf({ ...address, feature: "", at: "", attempt: "", ...parts });

export const isFiltered = () => Boolean(address.q || address.tags || address.status);

/**
 * Writes down what the page already shows, such as a row that has been opened.
 * @param {Partial<Address>} changes @param {"pushState" | "replaceState"} how
 */
export function noteInAddress(changes, how = "replaceState") {
  Object.assign(address, changes);
  try {
    history[how](null, "", hrefOf(address));
  } catch {
    // A browser may refuse in a sandboxed frame, or after very many changes. The page works without.
  }
}

/** @param {Partial<Address>} changes @param {"pushState" | "replaceState"} how */
export function changeFilter(changes, how = "pushState") {
  noteInAddress(changes, how);
  showAddress(false);
}

/**
 * Shows the address now, and whenever it changes. A jump is a change by a link, by Back or by loading the page.
 * @param {(isJump: boolean) => void} show
 */
export function followAddress(show) {
  function jump() {
    const given = new URLSearchParams(location.hash.slice(1));
    Object.assign(address, Object.fromEntries(Object.keys(NO_ADDRESS).map((key) => [key, given.get(key) ?? ""])));
    show(true);
  }
  showAddress = show;
  addEventListener("popstate", jump);
  jump();
}
