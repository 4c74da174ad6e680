// The controls that are named after a setting, and the buttons beside them.

import { change, offerUndo, send, unsettled } from "./api.js";
import { $, fill, make } from "./dom.js";
import { complain } from "./notice.js";
import { isHeld, onSlide } from "./sliders.js";
import { onState, onUpdate, update, wall } from "./wall.js";

const named = (selector = "") => [...$("controls").querySelectorAll(`[name]${selector}`)];

function speedText(tick) {
  const rounded = (number, digits) => Number(number.toPrecision(digits));
  return tick < 0.5 ? `${rounded(1 / tick, 2)} ticks a second` : `${rounded(tick, 3)} s a tick`;
}

function lightText({ brightness, darkness, awake_until: awakeUntil }) {
  if (awakeUntil) return `${brightness}%, woken until ${awakeUntil}`;
  return darkness ? `${brightness}%, dimmed for the night` : `${brightness}%`;
}

function palettePill(value) {
  const radio = make("input", { type: "radio", name: "palette", value });
  return make("label", { className: "pill", title: value }, radio, make("span", {}, value));
}

function showValue(input, value) {
  if (input.type === "checkbox") input.checked = value;
  else if (input.type === "radio") input.checked = input.value === value;
  else if (input.name === "tick") {
    const distances = wall.state.ticks.map((tick) => Math.abs(Math.log(tick / value)));
    input.max = distances.length - 1;
    input.value = distances.indexOf(Math.min(...distances));
    input.ariaValueText = speedText(value);
  } else if (input.value !== String(value)) input.value = value;
}

function valuesOf(input) {
  if (input.name === "tick") return { tick: wall.state.ticks[input.value], paused: false };
  if (input.type === "checkbox") return { [input.name]: input.checked };
  return { [input.name]: input.type === "range" ? Number(input.value) : input.value };
}

onUpdate(() => ($("controls").disabled = wall.connection !== "live"));

onState((known) => {
  const state = { ...known, on: known.on && known.brightness > 0, ...unsettled() };
  $("status").textContent = `generation ${state.generation.toLocaleString()} · ${state.population.toLocaleString()} alive`;
  fill($("palettes"), state.palettes, palettePill);
  fill(named("[name=stamp]")[0], [...new Set([...state.stamps, state.stamp])], (name) => new Option(name));
  fill($("rules"), state.rules, (name) => new Option(name));
  for (const input of named()) {
    const isBeingTyped = input === document.activeElement && ["text", "time"].includes(input.type);
    if (!isBeingTyped && !isHeld(input)) showValue(input, state[input.name]);
  }
  $("on-text").textContent = state.on ? "On" : "Off";
  $("gardener-text").textContent = state.gardener ? "Gardener on" : "Gardener off";
  $("step").hidden = !state.paused;
  $("tick-text").textContent = state.paused ? "paused" : speedText(state.tick);
  $("brightness-text").textContent = lightText(state);
  $("night_brightness-text").textContent = state.night_brightness ? `${state.night_brightness}%` : "black";
  $("rule-text").textContent = state.rule_code === "B3/S23" ? "" : state.rule;
});

for (const slider of named("[type=range]")) {
  onSlide(slider, () => {
    change(valuesOf(slider));
    update();
  });
}

$("controls").addEventListener("change", async ({ target }) => {
  if (!target.name || target.type === "range") return;
  if (!target.value) {
    complain(target.type === "time" ? "The night needs both of its times." : "Give a rule, such as life or B36/S23.");
    return;
  }
  const changed = change(valuesOf(target));
  update();
  if ((await changed) && ["rule", "edges"].includes(target.name)) offerUndo("Changed.");
});
$("controls").addEventListener("focusout", () => setTimeout(update));

$("step").onclick = () => send("POST", "step");
$("reseed").onclick = async () => (await send("POST", "reseed")) && offerUndo("A new seeding. The old board is kept.");
