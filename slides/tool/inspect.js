// What the last row would complain of. This function runs in the browser, on a deck laid out for
// printing, so it can use nothing else of this file.

/** @returns {{slide: number, problem: string}[]} */
export function inspectSlides() {
  // In pixels of a slide 1280 wide. A graph's side labels are two points under its main text.
  const SMALLEST_TEXT = 20;
  const SMALLEST_LABEL = 15;
  const SLACK = 2;

  /** @param {DOMRect} inner @param {DOMRect} outer */
  const sticksOut = (inner, outer) =>
    Math.max(outer.left - inner.left, inner.right - outer.right) > SLACK ||
    Math.max(outer.top - inner.top, inner.bottom - outer.bottom) > SLACK;

  /** @param {Element} element */
  const excerpt = (element) => `"${element.textContent?.replace(/\s+/g, " ").trim().slice(0, 40)}"`;

  /** @param {Element} element @param {number} zoom */
  function problemOf(element, zoom) {
    const box = element.getBoundingClientRect();
    const room = element.parentElement?.closest(".text, .column, section");
    const isLabel = element instanceof SVGTextElement;
    if (element instanceof SVGElement && !isLabel) return;
    if (box.width > 0 && room && sticksOut(box, room.getBoundingClientRect()))
      return `${excerpt(element)} does not fit`;
    if (![...element.childNodes].some((node) => node instanceof Text && node.data.trim())) return;
    const scale = isLabel ? (element.getScreenCTM()?.a ?? 0) / zoom : 1;
    const size = parseFloat(getComputedStyle(element).fontSize) * scale;
    const smallest = isLabel ? SMALLEST_LABEL : SMALLEST_TEXT;
    if (size < smallest - 0.05)
      return `${excerpt(element)} is too small: ${size.toFixed(1)} pixels, under ${smallest}`;
    if (!isLabel && element.scrollWidth > element.clientWidth + SLACK && element.clientWidth > 0)
      return `${excerpt(element)} does not fit`;
  }

  return [...document.querySelectorAll("foreignObject > section")].flatMap((section, slide) => {
    const zoom = section.getBoundingClientRect().width / section.clientWidth;
    const problems = [...section.querySelectorAll("*")].map((part) => problemOf(part, zoom));
    if (section.scrollHeight > section.clientHeight) problems.push("the slide does not fit");
    const problem = problems.find(Boolean);
    return problem ? [{ slide, problem }] : [];
  });
}
