// Taking an answer away: to the clipboard, or as a file.

import { html, svg, toast } from "./dom.js";
import { LIGHT, swatch } from "./ink.js";
import { CHARACTER, drawn, FONT, label, shortened } from "./plot.js";

const WIDTH = 800;
const MARGIN = 24;
const PNG_SCALE = 2;

/**
 * @param {Promise<string>} text Safari copies only if it is asked at the click, so this can follow.
 * @param {string} done What to say once it is copied.
 */
export async function copy(text, done) {
  const type = "text/plain";
  const blob = text.then((it) => new Blob([it], { type }));
  const copying = navigator.clipboard
    ? navigator.clipboard.write([new ClipboardItem({ [type]: blob })]).then(() => true)
    : text.then(copyAsOfOld);
  const [copied, made] = await Promise.allSettled([copying, blob]);
  if (made.status === "rejected") return toast(made.reason.message);
  toast(
    copied.status === "fulfilled" && copied.value ? done : "The browser did not allow copying.",
  );
}

/** A page on plain HTTP has no `navigator.clipboard`. @param {string} text */
function copyAsOfOld(text) {
  /** @param {ClipboardEvent} event */
  const write = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", write);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  return isCopied;
}

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Return a chart as a file that stands alone, with its title and legend.
 * @param {Plot} plot @param {string} title
 */
export function svgFile(plot, title) {
  const inner = WIDTH - 2 * MARGIN;
  const { marks, height } = drawn(plot, inner, LIGHT);
  const names =
    plot.lines.length > 1 && plot.mark !== "shades" ? plot.lines.map((it) => it.label) : [];
  const room = Math.max(0, ...names.map((name) => name.length)) * CHARACTER + 48;
  const columns = Math.max(Math.floor(inner / room), 1);
  const legend = names.map((name, index) =>
    svg(
      "g",
      {
        transform: `translate(${(index % columns) * room} ${28 + Math.floor(index / columns) * 20})`,
      },
      swatch(plot, index, LIGHT),
      label(name, 32, 11, "start", LIGHT.text),
    ),
  );
  const top = 30 + Math.ceil(legend.length / columns) * 20;
  const heading = label(shortened(title, inner * 0.75), 0, 14, "start", LIGHT.text);
  const size = { width: WIDTH, height: top + height + 2 * MARGIN };
  const picture = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, ...FONT },
    svg("title", {}, title),
    svg("rect", { ...size, fill: LIGHT.paper }),
    svg(
      "g",
      { transform: `translate(${MARGIN} ${MARGIN})` },
      svg("g", { "font-size": 16, "font-weight": 600 }, heading),
      ...legend,
      svg("g", { transform: `translate(0 ${top})` }, ...marks),
    ),
  );
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}

/** @param {Blob} picture An SVG file. */
export async function pngFile(picture) {
  const image = html("img", { src: URL.createObjectURL(picture) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
