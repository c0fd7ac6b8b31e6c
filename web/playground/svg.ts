// Graphviz's SVG as elements of the page. A drawing can come from a stranger's link, and dot can ask
// for hyperlinks and images, so only shapes and text are copied.
import { make } from "./dom.ts";

export const SVG = "http://www.w3.org/2000/svg";
const ELEMENTS = /^(svg|g|a|path|polygon|polyline|ellipse|rect|line|circle|text|tspan)$/;
const ATTRIBUTES =
  /^(id|class|viewBox|width|height|transform|d|points|[cr]?[xy][12]?|r|(fill|stroke|font|text)(-.*)?)$/;

function copyOf(original: Element): SVGElement {
  const copy = document.createElementNS(SVG, original.localName === "a" ? "g" : original.localName);
  for (const { name, value } of original.attributes) {
    if (name === "xlink:title") copy.setAttribute("data-tooltip", value);
    else if (ATTRIBUTES.test(name) && !value.includes("url(")) copy.setAttribute(name, value);
  }
  // Few computers outside Linux have the fonts that Ite's dot asks for.
  const font = copy.getAttribute("font-family");
  if (font) {
    const others = font.includes("Mono") ? "Menlo, Consolas, monospace" : "Verdana, sans-serif";
    copy.setAttribute("font-family", `${font}, ${others}`);
    copy.style.whiteSpace = "pre";
  }
  for (const child of original.childNodes) {
    if (child instanceof Element && ELEMENTS.test(child.localName)) copy.append(copyOf(child));
    else if (child instanceof Text && font) copy.append(child.data);
  }
  return copy;
}

/** A file with several graphs gives several pictures, of which this takes the first. */
export function parseSvg(text: string): SVGSVGElement {
  const first = text.slice(0, text.indexOf("</svg>") + "</svg>".length);
  const parsed = new DOMParser().parseFromString(first, "image/svg+xml");
  if (parsed.querySelector("parsererror")) throw new Error("Graphviz's picture is not valid SVG.");
  return copyOf(parsed.documentElement) as SVGSVGElement;
}

/** One picture that has copies of these side by side. */
export function inARow(pictures: SVGSVGElement[]): SVGSVGElement {
  const row = document.createElementNS(SVG, "svg");
  let [width, height] = [0, 0];
  for (const picture of pictures) {
    const size = picture.viewBox.baseVal;
    const group = document.createElementNS(SVG, "g");
    group.setAttribute("transform", `translate(${width} 0)`);
    group.append(...copyOf(picture).children);
    row.append(group);
    width += size.width;
    height = Math.max(height, size.height);
  }
  row.setAttribute("viewBox", `0 0 ${width} ${height}`);
  return row;
}

export function svgFile(text: string): string {
  return new XMLSerializer().serializeToString(parseSvg(text));
}

export async function pngFile(text: string): Promise<Blob> {
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svgFile(text))}` });
  await image.decode();
  // Twice the size is sharp on a slide. A tablet refuses a canvas of more than 16 million pixels.
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(2, Math.sqrt(16e6 / (width * height)), 16e3 / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
