// Building elements and showing text. The report's scripts are joined into one, this file first.
"use strict";

const byId = (id) => document.getElementById(id);

/** Builds an element. Strings become text nodes, never markup; null and false are left out. */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) {
    if (child) node.append(typeof child === "string" ? printable(child) : child);
  }
  return node;
}

function button(attributes, onClick, ...children) {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/** A `details` whose body is built when it first opens, which keeps big reports quick. */
function disclosure(attributes, summary, buildBody, open = false) {
  const node = element("details", attributes, element("summary", {}, ...summary));
  const fill = () => node.childElementCount === 1 && node.append(buildBody());
  // `toggle` comes a moment after the click, late enough to paint an empty body.
  node.firstChild.addEventListener("click", fill);
  node.addEventListener("toggle", fill);
  node.open = open;
  if (open) fill();
  return node;
}

// Control characters but tab and line ends, and the marks that reorder the text around them.
const UNPRINTABLE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;

/** Spells unprintable characters as Rust does, which needs no special font. */
const printable = (text) => text.replace(UNPRINTABLE, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);

const ANSI_STYLE = /\x1b\[([\d;]*)m/g;
// Black and white keep the page's own colour, so that no text can vanish into either theme.
const ANSI_COLOURS = ["", "red", "green", "yellow", "blue", "magenta", "cyan", ""];

function applyAnsiCodes(style, codes) {
  while (codes.length > 0) {
    const code = codes.shift();
    if (code === 0) Object.assign(style, { bold: false, colour: "" });
    else if (code === 1 || code === 22) style.bold = code === 1;
    else if (code === 39) style.colour = "";
    else if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97)) style.colour = ANSI_COLOURS[code % 10];
    // The arguments of a palette or RGB colour must not be read as codes.
    else if (code === 38 || code === 48) codes.splice(0, codes[0] === 5 ? 2 : 4);
  }
}

/** Keeps bold and the basic colours, which carry the meaning in an assertion's diff. */
function terminalText(text) {
  const style = { bold: false, colour: "" };
  return text.split(ANSI_STYLE).map((piece, position) => {
    const isCodes = position % 2 === 1;
    if (isCodes) return applyAnsiCodes(style, piece.split(";").map(Number));
    if (!piece || (!style.bold && !style.colour)) return piece;
    return element(style.bold ? "b" : "span", { "data-colour": style.colour }, piece);
  });
}

// Laying out megabytes of text would freeze the page.
const TEXT_PREVIEW_LENGTH = 50_000;

/** Preformatted text. `decorate` turns the text into the block's children. */
function textBlock(className, text, decorate = (plain) => plain) {
  const block = (shown) => element("pre", { class: className }, decorate(shown));
  if (text.length <= TEXT_PREVIEW_LENGTH) return block(text);
  const showAll = () => preview.replaceWith(block(text));
  const preview = element("div", {},
    block(text.slice(0, TEXT_PREVIEW_LENGTH)),
    button({ class: "quiet" }, showAll, `Show all ${formatCount(text.length)} characters`));
  return preview;
}

const countFormat = new Intl.NumberFormat("en");
const formatCount = (count) => countFormat.format(count);
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function formatDuration(ms) {
  const threeDigits = (value) => Number(value.toPrecision(3));
  if (ms < 0.9995) return `${Math.round(ms * 1000)} µs`;
  if (ms < 999.5) return `${threeDigits(ms)} ms`;
  if (ms < 59_950) return `${threeDigits(ms / 1000)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
