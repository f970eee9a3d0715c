// Logs, links, images and files. Nothing attached may become a live document.

import { terminalText, textBlock } from "./blocks.js";
import { button, div, element, outsideLink, span } from "./dom.js";
import { indentJson, printable } from "./format.js";

const LOG_TYPE = "text/x.cucumber.log+plain";
const LINKS_TYPE = "text/uri-list";
const IMAGE_TYPE = /^image\/(png|apng|jpeg|gif|webp|avif|bmp|svg\+xml)$/;
const JSON_TYPE = /[/+]json$/;
const TEXT_TYPE = /^text\/|[/+](json|xml)$/;
// Any other text is saved as `.txt`, and other bytes as `.bin`: a run must not choose an ending that a click would run.
const KNOWN_EXTENSION = /[/+](png|apng|jpeg|gif|webp|avif|bmp|svg|json|xml|html|csv|css|yaml|pdf|zip|mp4|webm|wav)\b/;

/** @param {Attachment} attachment */
function attachmentBytes({ text, base64 }) {
  if (base64 === null) return new TextEncoder().encode(text ?? "");
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** @param {Attachment} attachment */
const attachmentText = (attachment) => attachment.text ?? new TextDecoder().decode(attachmentBytes(attachment));

/** @param {Attachment} attachment @param {string} type */
const isText = (attachment, type) => attachment.text !== null || TEXT_TYPE.test(type);

/** @param {Attachment} attachment */
const typeOf = ({ mediaType }) => mediaType.split(";")[0].trim().toLowerCase();

/**
 * The text that is shown for it. `null` means that it is a picture, or can only be saved.
 * @param {Attachment} attachment
 */
function shownText(attachment) {
  const type = typeOf(attachment);
  if (IMAGE_TYPE.test(type) || !isText(attachment, type)) return null;
  return JSON_TYPE.test(type) ? indentJson(attachmentText(attachment)) : attachmentText(attachment);
}

/**
 * What a search finds it by. Its text is there as it was attached too, which is how a log would quote it.
 * @param {Attachment} attachment
 */
export function attachmentWords(attachment) {
  const hasCaption = ![LOG_TYPE, LINKS_TYPE].includes(typeOf(attachment));
  const shown = shownText(attachment);
  const texts = new Set([attachment.fileName, hasCaption && attachment.mediaType, shown, shown && attachmentText(attachment)]);
  return [...texts].filter(Boolean).join("\n");
}

/** @param {Attachment} attachment @param {string} type */
function download(attachment, type) {
  const name = attachment.fileName || "attachment";
  const extension = type.match(KNOWN_EXTENSION)?.[1] ?? (isText(attachment, type) ? "txt" : "bin");
  // Under its own media type, HTML or SVG could be opened with this page's origin.
  const url = URL.createObjectURL(new Blob([attachmentBytes(attachment)], { type: "application/octet-stream" }));
  element("a", { href: url, download: /\.\w+$/.test(name) ? name : `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** @param {Attachment} attachment */
function renderLinks(attachment) {
  const uris = attachmentText(attachment).split(/\r?\n/).filter((line) => line.trim() && !line.startsWith("#"));
  return element("ul", { class: "links" }, uris.map((uri) =>
    element("li", {}, attachment.fileName && `${attachment.fileName}: `, outsideLink(uri, uri) ?? element("code", {}, uri))));
}

/**
 * Shows a picture over the whole window: fitted to it, or at its own size.
 * @param {string} src @param {string} alt
 */
function enlarge(src, alt) {
  const frame = element("div", { class: "frame", tabindex: 0 }, element("img", { src, alt }));
  const toggleSize = () => size.setAttribute("aria-pressed", String(frame.classList.toggle("actual")));
  const size = button({ "aria-pressed": false }, toggleSize, "Actual size");
  const close = button({ autofocus: "" }, () => dialog.close(), "Close");
  const dialog = /** @type {HTMLDialogElement} */ (element("dialog", { "aria-label": alt }, div("caption", span("name", alt), size, close), frame));
  frame.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Attachment} attachment @param {string} type */
function renderImage({ text, base64, fileName }, type) {
  const src = base64 === null ? `data:${type},${encodeURIComponent(text ?? "")}` : `data:${type};base64,${base64}`;
  const alt = printable(fileName || "Attached image");
  const image = element("img", { src, alt });
  const frame = button({ class: "image", title: "Enlarge" }, () => enlarge(src, alt), image);
  image.addEventListener("error", () => frame.replaceWith(element("p", { class: "muted unreadable" }, "Not a readable image.")));
  return frame;
}

/** @param {Attachment} attachment */
export function renderAttachment(attachment) {
  const type = typeOf(attachment);
  if (type === LOG_TYPE) return textBlock("log", attachmentText(attachment), terminalText);
  if (type === LINKS_TYPE) return renderLinks(attachment);

  const figure = element("figure", { class: "attachment" }, element("figcaption", {},
    attachment.fileName && element("b", {}, attachment.fileName),
    span("muted", attachment.mediaType),
    button({ class: "quiet download" }, () => download(attachment, type), "Download")));
  const text = shownText(attachment);
  if (text !== null) figure.append(textBlock("attached-text", text));
  if (IMAGE_TYPE.test(type)) figure.append(renderImage(attachment, type));
  return figure;
}
