// Building elements. Text always becomes a text node, and never markup.

import { printable } from "./format.js";

const SAFE_PROTOCOLS = ["http:", "https:", "mailto:"];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Replaces what an element holds.
 * @param {Element} node @param {Child[]} children
 */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(2)) {
    if (child) node.append(typeof child === "string" ? printable(child) : child);
  }
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, String(value));
  }
  fill(node, ...children);
  return node;
}

/** @param {string} className @param {Child[]} children */
export const div = (className, ...children) => element("div", { class: className || undefined }, ...children);

/** @param {string} className @param {Child[]} children */
export const span = (className, ...children) => element("span", { class: className || undefined }, ...children);

/** @param {Attributes} attributes @param {() => void} onClick @param {Child[]} children */
export function button(attributes, onClick, ...children) {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/**
 * A link that leaves the page, or nothing if following it could run code or open a file.
 * @param {string} uri @param {Child} label
 */
export function outsideLink(uri, label) {
  if (!URL.canParse(uri)) return null;
  const { protocol, href } = new URL(uri);
  return SAFE_PROTOCOLS.includes(protocol) ? element("a", { href, target: "_blank", rel: "noopener noreferrer" }, label) : null;
}
