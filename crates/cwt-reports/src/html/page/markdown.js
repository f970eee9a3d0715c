// Descriptions as Markdown. It builds elements, so HTML in a description is only text, and it loads nothing:
// a picture becomes a link.

import { scrollingTable, textBlock } from "./blocks.js";
import { div, element, outsideLink } from "./dom.js";

// Past this depth, quotes, lists and emphasis are plain text.
const MAX_NESTING = 8;
// A line shorter than this was ended on purpose, as in "As a …", "I want …". A longer one was only wrapped.
const WRAPPED_LINE_LENGTH = 60;

const FENCE = /^ *(`{3,}|~{3,})/;
const HEADING = /^ {0,3}#{1,6} +(.*)/;
const THEMATIC_BREAK = /^ {0,3}(?:-{3,}|\*{3,}|_{3,}) *$/;
const QUOTE = /^ {0,3}> ?/;
const LIST_ITEM = /^( *)([-*+]|\d{1,9}[.)]) +/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;

// Each span has a greatest length, so that a text of many opening marks is not searched to its end for each.
const INLINE = new RegExp([
  /\\(?<escaped>[!-/:-@[-`{-~])/,
  /(?<ticks>`{1,3})(?<code>[^`].{0,999}?)\k<ticks>/,
  /!?\[(?<label>[^[\]]{0,999})\]\((?<target>(?:[^\s()]|\([^\s()]{0,99}\)){1,2000})(?: "[^"]{0,999}")?\)/,
  /<(?<bracketed>(?:https?|mailto):[^\s<>]{1,2000})>/,
  /(?<bare>\bhttps?:\/\/[^\s<>]{0,2000}[^\s<>.,;:!?)'"*_])/,
  /(?<stars>\*{1,3}|~~)(?<starred>[^\s*](?:.{0,999}?[^\s*])??)\k<stars>(?!\*)/,
  /(?<![\p{L}\p{N}_])(?<lows>_{1,3})(?<lowered>[^\s_](?:.{0,999}?[^\s_])??)\k<lows>(?![\p{L}\p{N}_])/u,
].map(({ source }) => source).join("|"), "gsu");

/** @param {string} mark @param {Piece[]} content */
function emphasis(mark, content) {
  if (mark === "~~") return element("del", {}, content);
  const inner = mark.length % 2 === 1 ? element("em", {}, content) : null;
  return inner && mark.length === 1 ? inner : element("strong", {}, inner ?? content);
}

/** @param {RegExpExecArray} found @param {number} depth @returns {Piece} */
function inlineSpan(found, depth) {
  const { escaped, code, label, target, bracketed, bare, stars, starred, lows, lowered } = found.groups ?? {};
  if (escaped) return escaped;
  if (code) return element("code", {}, code);
  if (stars || lows) return emphasis(stars ?? lows, inlineMarkdown(starred ?? lowered, depth + 1));
  const uri = target ?? bracketed ?? bare;
  // An address in a link's label must not become a second link.
  const text = label && !label.includes(":") ? inlineMarkdown(label, depth + 1) : label || uri;
  return outsideLink(uri, text) ?? found[0];
}

/** @param {string} text @param {number} depth @returns {Piece[]} */
function inlineMarkdown(text, depth) {
  if (depth > MAX_NESTING) return [text];
  /** @type {Piece[]} */
  const pieces = [];
  let end = 0;
  for (const found of text.matchAll(INLINE)) {
    pieces.push(text.slice(end, found.index), inlineSpan(found, depth));
    end = found.index + found[0].length;
  }
  return [...pieces, text.slice(end)];
}

/** @param {string} line */
const indentOf = (line) => line.length - line.trimStart().length;

/** @param {string} line */
const startsBlock = (line) => [FENCE, HEADING, THEMATIC_BREAK, QUOTE, LIST_ITEM].some((start) => start.test(line));

/** Lines that are taken from the top, one block at a time. */
class BlockReader {
  /** @param {string[]} lines @param {number} depth */
  constructor(lines, depth) {
    this.lines = lines;
    this.depth = depth;
    this.position = 0;
  }

  /** @param {(line: string) => boolean} belongs */
  takeWhile(belongs) {
    const start = this.position;
    while (this.position < this.lines.length && belongs(this.lines[this.position])) this.position += 1;
    return this.lines.slice(start, this.position);
  }

  take() {
    return this.lines[this.position++];
  }

  /** @returns {Piece[]} */
  blocks() {
    if (this.depth > MAX_NESTING) return [element("p", {}, this.lines.join("\n"))];
    const blocks = [];
    for (this.skipBlanks(); this.position < this.lines.length; this.skipBlanks()) blocks.push(this.block());
    return blocks;
  }

  skipBlanks() {
    this.takeWhile((line) => line.trim() === "");
  }

  block() {
    const line = this.lines[this.position];
    if (FENCE.test(line)) return this.code();
    if (THEMATIC_BREAK.test(line)) {
      this.take();
      return element("hr", {});
    }
    if (HEADING.test(line)) return element("p", { class: "subheading" }, inlineMarkdown(this.take().replace(HEADING, "$1"), 0));
    if (LIST_ITEM.test(line)) return this.list();
    if (QUOTE.test(line)) {
      const quoted = this.takeWhile((next) => QUOTE.test(next)).map((next) => next.replace(QUOTE, ""));
      return element("blockquote", {}, new BlockReader(quoted, this.depth + 1).blocks());
    }
    return this.isAtTable() ? this.table() : this.paragraph();
  }

  isAtTable() {
    return this.lines[this.position].includes("|") && TABLE_RULE.test(this.lines[this.position + 1] ?? "");
  }

  code() {
    const opening = this.take();
    const fence = opening.match(FENCE)?.[1] ?? "";
    const lines = this.takeWhile((line) => !line.trimStart().startsWith(fence));
    this.take();
    return textBlock("code", lines.map((line) => line.slice(Math.min(indentOf(line), indentOf(opening)))).join("\n"));
  }

  list() {
    const [, indent, marker] = this.lines[this.position].match(LIST_ITEM) ?? [];
    const isNumbered = /\d/.test(marker);
    const items = [];
    for (let start; (start = this.lines[this.position]?.match(LIST_ITEM)) && /\d/.test(start[2]) === isNumbered; ) {
      const width = start[0].length;
      const first = this.take().slice(width);
      const rest = this.takeWhile((line) => line.trim() === "" || indentOf(line) > indent.length);
      const lines = [first, ...rest.map((line) => line.slice(Math.min(indentOf(line), width)))];
      items.push(element("li", {}, new BlockReader(lines, this.depth + 1).blocks()));
    }
    return isNumbered ? element("ol", { start: parseInt(marker) }, items) : element("ul", {}, items);
  }

  table() {
    /** @param {string} line @param {string} tag */
    const row = (line, tag) => element("tr", {},
      line.trim().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/).map((cell) => element(tag, {}, inlineMarkdown(cell.trim(), 0))));
    const header = row(this.take(), "th");
    this.take();
    const rows = this.takeWhile((line) => line.includes("|")).map((line) => row(line, "td"));
    return scrollingTable("", element("thead", {}, header), element("tbody", {}, rows));
  }

  paragraph() {
    const lines = [this.take(), ...this.takeWhile((line) => line.trim() !== "" && !startsBlock(line) && !this.isAtTable())];
    const ended = lines.map((line) => line.trim() + (line.length < WRAPPED_LINE_LENGTH || line.endsWith("  ") ? "\n" : " "));
    return element("p", {}, inlineMarkdown(ended.join("").trimEnd(), 0));
  }
}

/** @param {string} description With the indentation that it has in its file. */
export function renderMarkdown(description) {
  const lines = description.replaceAll("\t", "    ").split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  return div("prose", new BlockReader(lines.map((line) => line.slice(indent)), 0).blocks());
}
