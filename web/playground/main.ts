// The playground. It holds one scene: a program, and the settings that say how to look at it. Every
// change to the scene goes to the results, to the address bar and, for the student's own, to the store.
import { catalog } from "./catalog.ts";
import { byId, copyButton, download, make } from "./dom.ts";
import { Editor } from "./editor.ts";
import { DOT, ITE, SHEET } from "./language.ts";
import { startDivider, startTheme } from "./layout.ts";
import { exampleScene, readLink, type Scene, welcome, writeLink } from "./link.ts";
import {
  BLANK,
  fileName,
  hasStore,
  LARGEST_TEXT,
  newKey,
  ownPrograms,
  type Program,
  storeProgram,
} from "./program.ts";
import { Results } from "./results.ts";
import { makeTabs } from "./toolbar.ts";
import type { Settings } from "./views.ts";

let scene = welcome();
/** Its key in the store, once it is the student's own. */
let key: string | undefined;
let isEmbedded = false;

const menu = byId<HTMLSelectElement>("programs");
const boxes = {
  name: byId<HTMLInputElement>("name"),
  input: byId<HTMLInputElement>("input"),
  args: byId<HTMLInputElement>("args"),
  store: byId<HTMLInputElement>("store"),
};
const source = new Editor(byId("source"), "Program. Escape and then Tab leave the editor.", ITE, {
  edited: (text) => edit({ text }),
  pointed: (offset) => results.pointAt(offset),
});
const drawing = new Editor(byId("drawing"), "Your drawing, in dot", DOT, {
  edited: (drawing) => edit({ drawing }),
});
/** The question that the table's editor stands for, and its blank sheet. */
let asked = { question: "", sheet: "" };
const table = new Editor(byId("table"), "Your table", SHEET, {
  edited: (text) => edit({ tables: { ...scene.program.tables, [asked.question]: text } }),
});
const results = new Results(source, {
  program: () => scene.program,
  settings: () => scene.settings,
  remember,
  change,
  asked(question, sheet) {
    asked = { question, sheet };
    const text = scene.program.tables[question] ?? sheet;
    if (text !== table.doc.toString()) table.open(text);
  },
  saveStore(store) {
    if (store.length > LARGEST_TEXT)
      return notify("The store is larger than 1 MB, so it was not saved.");
    byId<HTMLDetailsElement>("feed").open = true;
    edit({ store: (boxes.store.value = store) });
  },
  complain: (error) => notify(error.message),
});

function notify(text: string): void {
  byId("notice-text").textContent = text;
  byId("notice").hidden = text === "";
}

// ---- Changes to the scene ----

let addressTimer: number | undefined;
/** The fragment that we last read or wrote. Any other is a link whose `hashchange` is yet to come. */
let knownFragment = "";

/** The address is always a link to the scene. Browsers limit how often it may change. */
function updateAddress(): void {
  clearTimeout(addressTimer);
  const timer = (addressTimer = window.setTimeout(async () => {
    const link = await writeLink(scene);
    if (timer !== addressTimer || location.hash !== knownFragment) return;
    history.replaceState({ key }, "", `#${isEmbedded ? "embed&" : ""}${link}`);
    knownFragment = location.hash;
  }, 300));
}

/** Chromium drops the history's state if the address changes while a reload starts. The name stays. */
function noteKey(): void {
  history.replaceState({ key }, "");
  // The name of a frame belongs to the page that embeds it.
  if (window === top) window.name = key ?? "";
}

function remember(changes: Settings): void {
  scene.settings = { ...scene.settings, ...changes };
  updateAddress();
}

function change(changes: Settings): void {
  remember(changes);
  boxes.store.parentElement!.hidden = !hasStore(scene.program);
  results.update();
}

function edit(changes: Partial<Program>): void {
  scene.program = { ...scene.program, ...changes };
  scene.example = undefined;
  const isNew = key === undefined;
  key ??= newKey();
  if (!storeProgram(key, scene.program))
    notify("This browser does not keep your program. Save it as a file before you leave.");
  // A reload within the next moment must already find the program.
  if (isNew) noteKey();
  if (isNew || changes.name) showMenu();
  change({});
}

function open(opened: Scene, ownKey?: string): void {
  scene = opened;
  key = ownKey;
  source.open(scene.program.text);
  drawing.open(scene.program.drawing);
  table.open("");
  for (const field of ["name", "input", "args", "store"] as const)
    boxes[field].value = scene.program[field];
  byId<HTMLDetailsElement>("feed").open = Boolean(
    scene.program.input || scene.program.args || scene.program.store,
  );
  noteKey();
  notify("");
  showMenu();
  results.clear();
  change({});
}

function openOwn(ownKey: string, settings: Settings): void {
  open({ program: ownPrograms().get(ownKey)!, settings }, ownKey);
}

function openLatest(): void {
  const [latest] = ownPrograms().keys();
  if (latest) openOwn(latest, {});
  else open(welcome());
}

function openNew(program: Program): void {
  open({ program, settings: { view: scene.settings.view } });
  edit({});
}

/** After a reload, the browser's history still knows which stored program the address stood for. */
async function openAddress(ownKey = history.state?.key): Promise<void> {
  clearTimeout(addressTimer);
  addressTimer = undefined;
  knownFragment = location.hash;
  const fragment = knownFragment.slice(1);
  isEmbedded = new URLSearchParams(fragment).has("embed");
  document.body.classList.toggle("embedded", isEmbedded);
  try {
    const linked = await readLink(fragment);
    if (ownPrograms().has(ownKey)) openOwn(ownKey, linked.settings);
    else if (fragment) open(linked);
    else openLatest();
  } catch (error) {
    openLatest();
    notify(`This link cannot be opened: ${(error as Error).message}.`);
  }
}

// ---- The menu, files and links ----

function showMenu(): void {
  const groups = new Map<string, HTMLOptGroupElement>();
  const add = (label: string, text: string, value: string) => {
    if (!groups.has(label)) groups.set(label, make("optgroup", { label }));
    groups.get(label)!.append(new Option(text, value));
  };
  const time = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });
  for (const [ownKey, { name, savedAt }] of ownPrograms())
    add("My programs", `${name}, ${time.format(savedAt)}`, ownKey);
  for (const { topic, title, path } of catalog.examples) add(topic, title, path);
  const heading = make("option", { value: "", disabled: true }, "Examples and my programs");
  menu.replaceChildren(heading, ...groups.values());
  menu.value = key ?? scene.example ?? "";
  byId("whose").textContent = key ? "kept in this browser" : "an edit makes your own copy";
  byId("delete").hidden = key === undefined;
  document.title = `${scene.program.name} · Ite playground`;
}

async function openFile(file: File): Promise<void> {
  if (file.size > LARGEST_TEXT) return notify(`${file.name} is larger than 1 MB.`);
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    return notify(`${file.name} is not UTF-8 text. Save it as UTF-8, and open it again.`);
  }
  if (!/\.(dot|gv)$/i.test(file.name))
    return openNew({ ...BLANK, name: fileName(file.name), text });
  // It goes into a copy, since the student may want the earlier drawing too.
  openNew({ ...scene.program, drawing: text });
  change({ view: "compare" });
}

/** Like an example, an exercise is stored only once the student has begun to answer it. */
async function openExercise(): Promise<void> {
  const seed = String(Math.floor(Math.random() * 1e6));
  const [size, features] = ["size", "with"].map((id) => byId<HTMLInputElement>(id).value.trim());
  const args = [
    "exercise",
    "--seed",
    seed,
    "--blocks",
    size,
    ...(features ? ["--with", features] : []),
  ];
  const { status, stdout: text, stderr } = await results.runApart(args);
  if (status !== 0) return notify(stderr.replace(/^ite: error: /, ""));
  const settings = { ...scene.settings, function: text.match(/^func (\w+)/m)?.[1] };
  open({ program: { ...BLANK, name: `exercise-${seed}.ite`, text }, settings });
}

function save(): void {
  download(scene.program.name, scene.program.text);
}

async function share(): Promise<void> {
  const address = location.href.split("#")[0];
  const link = await writeLink(scene);
  const frame = make("iframe", { src: `${address}#embed&${link}`, title: "Ite playground" });
  frame.setAttribute("style", "width: 100%; height: 600px; border: 0");
  byId<HTMLInputElement>("link").value = `${address}#${link}`;
  byId<HTMLInputElement>("embedding").value = frame.outerHTML;
  byId<HTMLDialogElement>("sharing").showModal();
}

menu.onchange = () => {
  if (ownPrograms().has(menu.value)) openOwn(menu.value, { view: scene.settings.view });
  else open(exampleScene(menu.value));
};
boxes.input.oninput = () => edit({ input: boxes.input.value });
boxes.args.oninput = () => edit({ args: boxes.args.value });
boxes.store.oninput = () => edit({ store: boxes.store.value });
boxes.name.onchange = () => edit({ name: (boxes.name.value = fileName(boxes.name.value)) });
byId("new").onclick = () => openNew(BLANK);
byId("open").onclick = () => byId("file").click();
byId("file").onchange = async () => {
  const chooser = byId<HTMLInputElement>("file");
  if (chooser.files?.[0]) await openFile(chooser.files[0]);
  chooser.value = "";
};
byId("save").onclick = save;
byId("delete").onclick = () => {
  if (!confirm(`Delete ${scene.program.name} from this browser?`)) return;
  localStorage.removeItem(key!);
  openLatest();
};
byId("features").append(...catalog.features.map((feature) => new Option(feature)));
byId("exercise").onsubmit = (event) => {
  event.preventDefault();
  openExercise().catch((error: Error) => notify(error.message));
};
byId("blank").onclick = () => table.replace(asked.sheet);
byId("share").onclick = share;
byId("help").onclick = () => byId<HTMLDialogElement>("keys").showModal();
byId("dismiss").onclick = () => notify("");
byId("whole").onclick = async () => window.open(`#${await writeLink(scene)}`, "_blank", "noopener");
for (const box of [byId<HTMLInputElement>("link"), byId<HTMLInputElement>("embedding")]) {
  box.onfocus = () => box.select();
  box.after(copyButton(() => box.value));
}

addEventListener("hashchange", () => openAddress());
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
  event.preventDefault();
  save();
});
// Another tab has changed the store. Following it keeps this tab from saving an older text over it.
addEventListener("storage", (event) => {
  if (event.key === key && event.newValue) openOwn(key, scene.settings);
  else showMenu();
});

startTheme();
startDivider();
// The choices that mean the same in every view go along to the next.
makeTabs((view) => {
  const { function: chosen, order, gc, analysis } = scene.settings;
  scene.settings = { function: chosen, order, gc, analysis };
  change({ view });
});
const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
openAddress(arrival?.type === "reload" && window === top ? window.name : undefined);
