// The tabs and the controls of the chosen view, made from the table in views.ts.
import { button, byId, make } from "./dom.ts";
import { choose, type Control, FUNCTION, modesOf, type Settings, VIEWS } from "./views.ts";

type Change = (changes: Settings) => void;

export function makeTabs(open: (view: string) => void): void {
  const groups = new Map<string, HTMLElement>();
  const tabs = VIEWS.map(({ id, title, about, group }) => {
    const tab = button(title, about, () => open(id));
    tab.dataset.view = id;
    tab.setAttribute("role", "tab");
    if (!groups.has(group))
      groups.set(group, make("div", { className: "group" }, make("span", {}, group)));
    groups.get(group)!.append(tab);
    return tab;
  });
  byId("tabs").append(...groups.values());
  byId("tabs").onkeydown = ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && tabs.at((tabs.indexOf(target as HTMLButtonElement) + step) % tabs.length);
    if (!next) return;
    next.focus();
    next.click();
  };
}

function field(control: Control, settings: Settings, functions: string[], change: Change) {
  const { option: name, label, hint } = control;
  const value = settings[name];
  if (control.choices) {
    const choices = control === FUNCTION ? ["", ...functions] : control.choices;
    // A link may hold a value that no menu offers, such as the order of one operation.
    const all = value === undefined || choices.includes(value) ? choices : [...choices, value];
    const menu = make("select", { name });
    for (const choice of all)
      menu.add(new Option(choice || "all", choice, false, choice === value));
    menu.onchange = () => change({ [name]: menu.selectedIndex > 0 ? menu.value : undefined });
    return make("label", {}, label, menu);
  }
  if (hint) {
    const box = make("input", { name, value: value ?? "", placeholder: hint, spellcheck: false });
    box.autocapitalize = "off";
    if (control.isNumber) Object.assign(box, { type: "number", min: "1" });
    box.onchange = () => change({ [name]: box.value.trim() || undefined });
    if (!control.suggestions) return make("label", {}, label, box);
    const options = control.suggestions.map((suggestion) => new Option(suggestion));
    box.setAttribute("list", `all-${name}`);
    return make("label", {}, label, box, make("datalist", { id: `all-${name}` }, ...options));
  }
  const box = make("input", { name, type: "checkbox", checked: value !== undefined });
  box.onchange = () => change({ [name]: box.checked ? "" : undefined });
  return make("label", {}, box, label);
}

let shown = "";

export function showToolbar(settings: Settings, functions: string[], change: Change): void {
  const { view, mode, controls } = choose(settings);
  const values = [settings.options, ...controls.map(({ option }) => settings[option])];
  // Making it anew for nothing would close an open menu, and lose what is being typed.
  const state = JSON.stringify([view.id, mode.id, functions, values]);
  if (state === shown) return;
  shown = state;

  for (const tab of byId("tabs").querySelectorAll("button")) {
    tab.setAttribute("aria-selected", String(tab.dataset.view === view.id));
    tab.tabIndex = tab.dataset.view === view.id ? 0 : -1;
  }
  const modes = modesOf(view, settings).map(({ id, title }) => {
    const choice = button(title, "", () => change({ show: id }));
    choice.name = `show-${id}`;
    choice.setAttribute("aria-pressed", String(id === mode.id));
    return choice;
  });
  const bar = byId("controls");
  const focused = bar.querySelector(":focus")?.getAttribute("name");
  bar.replaceChildren(
    ...(modes.length > 1 ? [make("div", { className: "modes" }, ...modes)] : []),
    ...controls.map((control) => field(control, settings, functions, change)),
  );
  if (focused) bar.querySelector<HTMLElement>(`[name="${focused}"]`)?.focus();
  byId("about").textContent = view.about;
  const options = byId<HTMLInputElement>("options");
  options.value = settings.options ?? "";
  options.onchange = () => change({ options: options.value.trim() || undefined });
}
