// Making elements. Children that are strings become text, never markup.

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(text: string, title: string, onclick: () => void): HTMLButtonElement {
  const element = make("button", { type: "button", title, onclick }, text);
  if (!/\p{L}/u.test(text)) element.setAttribute("aria-label", title);
  return element;
}

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function download(name: string, contents: Blob | string): void {
  const href = URL.createObjectURL(new Blob([contents]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Copies to the clipboard, and lets the button say whether the browser allowed it. */
export function copyButton(text: () => string): HTMLButtonElement {
  const element = button("Copy", "Copy to the clipboard", async () => {
    try {
      await navigator.clipboard.writeText(text());
      element.textContent = "Copied";
    } catch {
      element.textContent = "Not allowed";
    }
    setTimeout(() => (element.textContent = "Copy"), 1500);
  });
  return element;
}
