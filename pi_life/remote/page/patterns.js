// The gallery, and an owner's own patterns: each to stamp, or to watch alone.

import { call, change, isOff, offerUndo, send } from "./api.js";
import { $, aside, button, make, preview } from "./dom.js";
import { complain } from "./notice.js";
import { bringIntoView } from "./picture.js";
import { onState, wall, whileOpen } from "./wall.js";

const A_NAME = /^(?![\dbo]+$)[\w-]+$/i; // or an apgcode: one word, which is not a row of cells
const HEADINGS = {
  yours: "From your folder",
  spaceship: "Spaceships",
  gun: "Guns",
  oscillator: "Oscillators",
  methuselah: "Small, but long-lived",
  "still life": "Still lifes",
};

export function noteOnTheRule(rule) {
  if (!rule || rule === wall.state.rule_code) return "";
  return `It is made for the rule ${rule}, and the wall runs ${wall.state.rule_code}, so it may not behave.`;
}

// `source` is { query, body }.
async function stamp({ query, body }) {
  if (isOff()) return;
  const state = await send("POST", `pattern?${new URLSearchParams(query)}`, body);
  if (!state) return;
  offerUndo(`Stamped. ${noteOnTheRule(state.pattern_rule)}`);
  bringIntoView();
}

async function watchAlone({ query, body }) {
  if (isOff() || !(await send("POST", `show?${new URLSearchParams(query)}`, body))) return;
  if (wall.state.paused) change({ paused: false });
  bringIntoView();
}

function choiceFor({ name, width, height, rule, fits }) {
  const source = { query: { name } };
  const buttons = make("div", { className: "row" }, button("Stamp", () => stamp(source)), button("Watch alone", () => watchAlone(source)));
  const facts = aside(`${name}, ${width} by ${height}. ${fits ? noteOnTheRule(rule) : "It is too large for this wall."}`);
  return make("div", { className: "choice" }, facts, fits ? buttons : "");
}

function card(pattern) {
  const element = button(pattern.name, () => {
    const opens = element.ariaExpanded !== "true";
    $("gallery").querySelector(".choice")?.remove();
    for (const other of $("gallery").querySelectorAll("[aria-expanded]")) other.ariaExpanded = false;
    element.ariaExpanded = opens;
    if (!opens) return;
    element.after(choiceFor(pattern));
    element.nextSibling.scrollIntoView({ block: "nearest" });
  });
  element.ariaExpanded = false;
  element.prepend(preview(pattern.picture));
  return element;
}

whileOpen($("patterns"), (state) => [state.stamps, state.rule_code], async () => {
  const { patterns } = (await call("GET", "patterns")) ?? {};
  if (!patterns) return;
  const groups = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const cards = patterns.filter((pattern) => pattern.kind === kind).map(card);
    return cards.length ? [make("h2", {}, heading), make("div", { className: "cards" }, ...cards)] : [];
  });
  $("gallery").replaceChildren(...groups);
});

// ---- An owner's own: whichever was given last, the text or the file ----

function withOwn(act) {
  const [file] = $("upload").files;
  const [name] = $("pasted").value.trim().match(A_NAME) ?? [];
  if (file) act({ query: { file: file.name }, body: file });
  else if (name) act({ query: { name } });
  else if ($("pasted").value.trim()) act({ query: {}, body: $("pasted").value });
  else complain("Paste a pattern or choose a file first.");
}

function showChosenFile() {
  $("upload-text").textContent = $("upload").files[0]?.name ?? "Or choose a file";
}

$("upload").onchange = showChosenFile;
$("pasted").oninput = () => {
  $("upload").value = "";
  showChosenFile();
};
$("stamp-own").onclick = () => withOwn(stamp);
$("watch-own").onclick = () => withOwn(watchAlone);

$("return").onclick = () => send("POST", "return");
onState(({ showing }) => {
  $("showing").hidden = !showing;
  $("showing-text").textContent = `Watching ${showing}`;
});
