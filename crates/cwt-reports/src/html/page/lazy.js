// Long lists. Each stretch is an empty box of about the right height until the reader comes near it,
// so that the size of the run does not decide the cost of a keystroke.

import { element, fill } from "./dom.js";
import { highlight } from "./highlight.js";

const LOOK_AHEAD_PX = 600;
// A list of more stretches than this is a list of shorter lists, so that even the empty boxes are few.
const MAX_STRETCHES = 40;

/** @type {Map<HTMLElement, () => void>} */
const unbuilt = new Map();

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Piece | Piece[]} render
 * @param {object} how
 * @param {(item: Item) => number} how.height A guess, in pixels.
 * @param {number} how.stretch How many items are built together.
 * @param {(item: Item) => boolean} [how.isWanted] Whether the address leads to it, so that it is needed at once.
 * @param {"div" | "tbody"} [how.tag]
 * @returns {HTMLElement[]}
 */
export function lazily(items, render, { height, stretch, isWanted = () => false, tag = "div" }) {
  const boxes = [];
  const isNested = tag === "div" && items.length > stretch * MAX_STRETCHES;
  const size = isNested ? stretch * MAX_STRETCHES : stretch;
  for (let start = 0; start < items.length; start += size) {
    const members = items.slice(start, start + size);
    const box = element(tag, { class: "stretch" });
    const build = () => {
      box.style.height = "";
      fill(box, isNested ? lazily(members, render, { height, stretch, isWanted }) : members.map(render));
      highlight(box);
    };
    if (start === 0 || members.some(isWanted)) {
      build();
    } else {
      // A table gives no height to a body without a row.
      if (tag === "tbody") fill(box, element("tr", {}, element("td", {})));
      box.style.height = `${members.reduce((sum, item) => sum + height(item), 0)}px`;
      unbuilt.set(box, build);
    }
    boxes.push(box);
  }
  return boxes;
}

/** @param {HTMLElement} box */
function buildBox(box) {
  unbuilt.get(box)?.();
  unbuilt.delete(box);
}

/** Builds what is on the screen or near it. */
export function buildNearby() {
  // The loop also comes to the boxes that building adds.
  for (const box of unbuilt.keys()) {
    if (!box.isConnected) unbuilt.delete(box);
    const { top, bottom, height } = box.getBoundingClientRect();
    if (height === 0 || bottom < -LOOK_AHEAD_PX || top > innerHeight + LOOK_AHEAD_PX) continue;
    buildBox(box);
    // What the reader is looking at stays where it is when something above it takes its real height.
    if (top < 0 && bottom < innerHeight && !box.closest("nav")) scrollBy(0, box.getBoundingClientRect().bottom - bottom);
  }
}

export function buildEverything() {
  for (const box of unbuilt.keys()) buildBox(box);
}

/** The browser would stop where the end was before it was built. */
export function scrollToEnd() {
  const page = document.documentElement;
  for (let height = 0; height !== page.scrollHeight; buildNearby()) scrollTo(0, (height = page.scrollHeight));
}

export function setUpLazyLists() {
  // Neither event bubbles from an element.
  for (const event of ["scroll", "toggle"]) document.addEventListener(event, buildNearby, { capture: true, passive: true });
  addEventListener("resize", buildNearby);
}
