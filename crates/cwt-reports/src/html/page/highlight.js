// Marks what the search has found.

// A hit may run across the elements inside one of these, as from a step's keyword into its text.
const SEARCHED_TEXT = ".name, .place, .tag, .excerpt, figcaption, pre, td, th, .prose p, .prose li";
// A search for one letter must not build a million elements.
const MAX_MARKS = 200;

/** @type {RegExp | null} */
let highlighted = null;

/** @param {RegExp[]} patterns */
export function setHighlights(patterns) {
  highlighted = patterns.length > 0 ? new RegExp(patterns.map(({ source }) => source).join("|"), "gi") : null;
}

/** @param {string} text */
export const hasHit = (text) => highlighted !== null && text.search(highlighted) !== -1;

/** @param {Text[]} nodes The pieces of one text. @param {RegExp} pattern */
function markHits(nodes, pattern) {
  const text = nodes.map(({ data }) => data).join("");
  const hits = [];
  for (const hit of text.matchAll(pattern)) {
    if (hits.push([hit.index, hit.index + hit[0].length]) === MAX_MARKS) break;
  }
  // From the end, so that splitting a node moves no hit that is still to come.
  hits.reverse();
  let offset = 0;
  for (const node of nodes) {
    const [first, last] = [offset, (offset += node.length)];
    for (const [start, end] of hits.filter((hit) => hit[0] < last && hit[1] > first)) {
      const found = node.splitText(Math.max(start, first) - first);
      found.splitText(Math.min(end, last) - Math.max(start, first));
      const mark = document.createElement("mark");
      found.replaceWith(mark);
      mark.append(found);
    }
  }
}

/**
 * Marks the hits in something that has just been built.
 * @template {Element} Root
 * @param {Root} root
 */
export function highlight(root) {
  if (!highlighted) return root;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  const unmarked = nodes.filter((node) => !node.parentElement?.closest("mark"));
  for (const [block, pieces] of Map.groupBy(unmarked, (node) => node.parentElement?.closest(SEARCHED_TEXT))) {
    if (block) markHits(pieces, highlighted);
  }
  return root;
}
