// Logs, links, images and files. Nothing attached may become a live document.

const IMAGE_TYPE = /^image\/(png|apng|jpeg|gif|webp|avif|bmp|svg\+xml)$/;
const TEXT_TYPE = /^text\/|[/+](json|xml)$/;
const CLICKABLE_PROTOCOLS = ["http:", "https:", "mailto:"];

function attachmentBytes({ text, base64 }) {
  if (base64 === null) return new TextEncoder().encode(text ?? "");
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

const attachmentText = (attachment) => attachment.text ?? new TextDecoder().decode(attachmentBytes(attachment));

function download(attachment) {
  // Under its own media type, HTML or SVG could be opened with this page's origin.
  const url = URL.createObjectURL(new Blob([attachmentBytes(attachment)], { type: "application/octet-stream" }));
  element("a", { href: url, download: attachment.fileName ?? "attachment" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function clickableUrl(uri) {
  try {
    const url = new URL(uri);
    return CLICKABLE_PROTOCOLS.includes(url.protocol) ? url.href : null;
  } catch {
    return null;
  }
}

function renderLinks(attachment) {
  const uris = attachmentText(attachment).split(/\r?\n/).filter((line) => line.trim() && !line.startsWith("#"));
  return element("ul", { class: "links" }, uris.map((uri) => {
    const href = clickableUrl(uri);
    return element("li", {},
      attachment.fileName && `${attachment.fileName}: `,
      href ? element("a", { href, target: "_blank", rel: "noopener noreferrer" }, uri) : element("code", {}, uri));
  }));
}

function renderImage(attachment, type) {
  const payload = attachment.base64 === null
    ? `,${encodeURIComponent(attachment.text ?? "")}`
    : `;base64,${attachment.base64}`;
  const image = element("img", { src: `data:${type}${payload}`, alt: attachment.fileName ?? "Attached image" });
  const toggleSize = () => frame.setAttribute("aria-pressed", frame.getAttribute("aria-pressed") !== "true");
  const frame = button({ class: "image", title: "Full size", "aria-pressed": false }, toggleSize, image);
  image.addEventListener("error", () => frame.replaceWith(element("p", { class: "muted" }, "Not a readable image.")));
  return frame;
}

function renderAttachment(attachment) {
  const type = attachment.mediaType.split(";")[0].trim().toLowerCase();
  if (type === "text/x.cucumber.log+plain") return textBlock("log", attachmentText(attachment), terminalText);
  if (type === "text/uri-list") return renderLinks(attachment);

  const figure = element("figure", {}, element("figcaption", {},
    attachment.fileName && element("b", {}, attachment.fileName),
    element("span", { class: "muted" }, attachment.mediaType),
    button({ class: "quiet download" }, () => download(attachment), "Download")));
  if (IMAGE_TYPE.test(type)) {
    figure.append(renderImage(attachment, type));
  } else if (attachment.text !== null || TEXT_TYPE.test(type)) {
    figure.append(textBlock("attached-text", attachmentText(attachment)));
  }
  return figure;
}
