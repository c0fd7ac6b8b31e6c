// The theme, and the bar that divides the room between the editor and the results.
import { byId } from "./dom.ts";
import { store, storedValue } from "./program.ts";

const THEME = "ite-theme";

/** It follows the system until the button says otherwise. */
export function startTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const apply = (iteTheme = storedValue(THEME) ?? (system.matches ? "dark" : "light")) => {
    root.dataset.theme = iteTheme;
    byId("theme").textContent = iteTheme === "dark" ? "Light" : "Dark";
    document.querySelector("iframe")?.contentWindow?.postMessage({ iteTheme }, "*");
  };
  system.onchange = () => apply();
  byId("theme").onclick = () => {
    const other = root.dataset.theme === "dark" ? "light" : "dark";
    store(THEME, other);
    apply(other);
  };
  apply();
}

export function startDivider(): void {
  const divider = byId("divider");
  const main = divider.parentElement!;
  const shareAt = (x: number, y: number) => {
    const { left, top, width, height } = main.getBoundingClientRect();
    const isStacked = getComputedStyle(main).flexDirection === "column";
    return 100 * (isStacked ? (y - top) / height : (x - left) / width);
  };
  const setShare = (wanted: number) => {
    const share = Math.round(Math.max(10, Math.min(80, wanted)));
    main.style.setProperty("--share", `${share}%`);
    divider.setAttribute("aria-valuenow", String(share));
  };
  divider.onpointerdown = ({ pointerId }) => divider.setPointerCapture(pointerId);
  divider.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (divider.hasPointerCapture(pointerId)) setShare(shareAt(clientX, clientY));
  };
  divider.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -4, ArrowUp: -4, ArrowRight: 4, ArrowDown: 4 }[key];
    const { left, top } = divider.getBoundingClientRect();
    if (step) setShare(shareAt(left, top) + step);
  };
}
