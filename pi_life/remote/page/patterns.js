// Lets the owner add a pattern to the wall or watch it alone, from the gallery, a file or pasted text.

import { call, change, isOff, offerUndo, send } from "./api.js";
import { $, choice, fill, make, preview } from "./dom.js";
import { complain, tell } from "./notice.js";
import { mark } from "./picture.js";
import { wall, whileOpen } from "./wall.js";
import { patternTitle, ruleTitle } from "./words.js";

const A_NAME = /^(?![\dbo ]+$)\w[\w' -]*$/i; // a name or an apgcode: one line of words, but not a row of cells
const A_LINK = /^\S*catagolue\S+$/i;
const HEADINGS = {
  yours: "From your folder",
  spaceship: "Spaceships, which fly",
  gun: "Guns, which make gliders",
  oscillator: "Shapes that pulse",
  methuselah: "Small, but long-lived",
  "still life": "Shapes that keep still",
};

function noteOnTheRule(rule) {
  if (!rule || rule === wall.state.rule_code) return "";
  return `It is made for ${ruleTitle(rule)}, so it may not behave under ${ruleTitle(wall.state.rule_code)}.`;
}

export function tellOfStamp(place, rule) {
  mark("landed", { x: place.x - 2, y: place.y - 2, width: 5, height: 5 });
  if (wall.state.showing) tell("Added to what you are watching. It will be gone when you go back to the wall.");
  else offerUndo(`Added. ${noteOnTheRule(rule)}`);
}

// Adds a pattern to the wall. `source` is the request's { query, body }.
async function stamp(source) {
  if (isOff()) return;
  const anyway = ({ roomiest }) => roomiest && { label: "Add it anyway", act: () => stamp({ ...source, query: { ...source.query, ...roomiest } }), applies: () => true };
  const state = await send("POST", `pattern?${new URLSearchParams(source.query)}`, source.body, { offerFor: anyway });
  if (state) tellOfStamp(state.stamped_at, state.pattern_rule);
}

export async function watchAlone({ query, body }) {
  if (isOff() || !(await send("POST", `show?${new URLSearchParams(query)}`, body))) return;
  if (wall.state.paused) await change({ paused: false });
  const wait = query.sighting ? "It will arise in the dashed ring in a few steps. " : "";
  tell(`${wait}Your own board waits until you go back to the wall.`);
}

// ---- The gallery ----

function tile({ name, picture, width, height, rule, fits }) {
  const element = choice("pattern", name, preview(picture), patternTitle(name));
  element.onchange = () => tell(`${patternTitle(name)}, ${width} by ${height} cells. ${fits ? noteOnTheRule(rule) : "It is too large for this wall."}`);
  return element;
}

const chosen = () => $("gallery").querySelector(":checked");

whileOpen(["patterns"], (state) => [state.stamps], async () => {
  const { patterns } = (await call("GET", "patterns")) ?? {};
  if (!patterns) return;
  const groups = Object.entries(HEADINGS).map(([kind, heading]) => [heading, patterns.filter((pattern) => pattern.kind === kind)]);
  fill($("gallery"), groups.filter(([, members]) => members.length), ([heading, members]) =>
    make("div", {}, make("h2", {}, heading), make("div", { className: "tiles" }, ...members.map(tile))),
  );
  if (!chosen()) $("gallery").querySelector("input").checked = true;
});

$("stamp-chosen").onclick = () => chosen() && stamp({ query: { name: chosen().value } });
$("watch-chosen").onclick = () => chosen() && watchAlone({ query: { name: chosen().value } });

// ---- The owner's own pattern: whichever was given last, the text or the file ----

function withOwn(act) {
  const [file] = $("upload").files;
  const [name] = $("pasted").value.trim().replaceAll("’", "'").match(A_NAME) ?? $("pasted").value.trim().match(A_LINK) ?? [];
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
