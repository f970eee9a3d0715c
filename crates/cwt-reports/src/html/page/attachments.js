// Logs, links, images and files. Nothing attached may become a live document.

import { terminalText, textBlock } from "./blocks.js";
import { button, div, element, outsideLink, span } from "./dom.js";
import { indentJson, printable } from "./format.js";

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
  image.addEventListener("error", () => frame.replaceWith(element("p", { class: "muted" }, "Not a readable image.")));
  return frame;
}

/** @param {Attachment} attachment */
export function renderAttachment(attachment) {
  const type = attachment.mediaType.split(";")[0].trim().toLowerCase();
  if (type === "text/x.cucumber.log+plain") return textBlock("log", attachmentText(attachment), terminalText);
  if (type === "text/uri-list") return renderLinks(attachment);

  const figure = element("figure", { class: "attachment" }, element("figcaption", {},
    attachment.fileName && element("b", {}, attachment.fileName),
    span("muted", attachment.mediaType),
    button({ class: "quiet download" }, () => download(attachment, type), "Download")));
  if (IMAGE_TYPE.test(type)) {
    figure.append(renderImage(attachment, type));
  } else if (isText(attachment, type)) {
    const text = attachmentText(attachment);
    figure.append(textBlock("attached-text", JSON_TYPE.test(type) ? indentJson(text) : text));
  }
  return figure;
}
