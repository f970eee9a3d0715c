// Blocks of a run's text: terminal output, tables, code to copy, and what folds away.

import { button, div, element, span } from "./dom.js";
import { plural } from "./format.js";
import { highlight } from "./highlight.js";

export const ANSI_STYLE = /\x1b\[([\d;]*)m/g;
// Black and white keep the page's own colour, so that no text can vanish into either theme.
const ANSI_COLOURS = ["", "red", "green", "yellow", "blue", "magenta", "cyan", ""];
// Laying out megabytes of text would freeze the page.
export const TEXT_PREVIEW_LENGTH = 50_000;

/** @param {{bold: boolean, colour: string}} style @param {number[]} codes */
function applyAnsiCodes(style, codes) {
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    if (code === 0) Object.assign(style, { bold: false, colour: "" });
    else if (code === 1 || code === 22) style.bold = code === 1;
    else if (code === 39) style.colour = "";
    else if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97)) style.colour = ANSI_COLOURS[code % 10];
    // The arguments of a palette or RGB colour must not be read as codes.
    else if (code === 38 || code === 48) codes.splice(0, codes[0] === 5 ? 2 : 4);
  }
}

/**
 * Keeps bold and the basic colours, which carry the meaning in logs and assertions.
 * @param {string} text @returns {Piece[]}
 */
export function terminalText(text) {
  const style = { bold: false, colour: "" };
  return text.split(ANSI_STYLE).map((piece, position) => {
    if (position % 2 === 1) {
      applyAnsiCodes(style, piece.split(";").map(Number));
      return null;
    }
    if (!piece || (!style.bold && !style.colour)) return piece;
    return element(style.bold ? "b" : "span", { "data-colour": style.colour }, piece);
  });
}

/**
 * Preformatted text. It can scroll, so the keyboard must be able to reach it.
 * @param {string} className @param {string} text @param {(text: string) => Child} decorate
 */
export function textBlock(className, text, decorate = (plain) => plain, previewLength = TEXT_PREVIEW_LENGTH) {
  /** @param {string} shown */
  const block = (shown) => element("pre", { class: className, tabindex: 0 }, decorate(shown));
  if (text.length <= previewLength) return block(text);
  const showAll = () => preview.replaceWith(highlight(block(text)));
  const preview = div("",
    block(text.slice(0, previewLength)),
    element("p", { class: "muted cut" },
      `… ${plural(text.length - previewLength, "more character")} not shown. `,
      button({ class: "quiet" }, showAll, "Show all")));
  return preview;
}

/** @param {string} className @param {Child[]} content */
export const scrollingTable = (className, ...content) =>
  element("div", { class: `table ${className}`, tabindex: 0 }, element("table", {}, ...content));

/** @param {string} className @param {string} caption @param {string} code */
export function codeToCopy(className, caption, code) {
  const block = element("pre", { tabindex: 0 }, code);
  async function copy() {
    try {
      await navigator.clipboard.writeText(code);
      control.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(block);
      control.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (control.textContent = "Copy"), 2000);
  }
  const control = button({ class: "quiet", "aria-live": "polite" }, copy, "Copy");
  return element("figure", { class: className }, element("figcaption", {}, span("muted", caption), control), block);
}

/**
 * A `details` whose body is built when it first opens, which keeps big reports quick.
 * @param {Attributes} attributes @param {Child} summary @param {() => Element} buildBody
 */
export function disclosure(attributes, summary, buildBody, open = false) {
  const heading = element("summary", {}, summary);
  const node = /** @type {HTMLDetailsElement} */ (element("details", attributes, heading));
  const addBody = () => node.childElementCount === 1 && node.append(highlight(buildBody()));
  // `toggle` comes a moment after the click, late enough to paint an empty body.
  heading.addEventListener("click", addBody);
  node.addEventListener("toggle", addBody);
  node.open = open;
  if (open) addBody();
  return node;
}
