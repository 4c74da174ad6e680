// Keeps each input in step with the setting of the same name, and handles the buttons beside them.

import { call, change, send, unsettled } from "./api.js";
import { $, choice, fill, make, setText } from "./dom.js";
import { complain } from "./notice.js";
import { isHeld, onSlide } from "./sliders.js";
import { onState, onUpdate, update, wall, whileOpen } from "./wall.js";
import { capital, patternTitle } from "./words.js";

const PLAY_ICON = "M8 5v14l11-7z";
const PAUSE_ICON = "M9 5v14M15 5v14";

const isASetting = (input) => input.name in wall.state;

function lightText({ brightness, darkness, awake_until: awakeUntil }) {
  if (awakeUntil) return `${brightness}%, woken until ${awakeUntil}`;
  return darkness ? `${brightness}%, dimmed for the night` : `${brightness}%`;
}

function statusText({ showing, paused, population, words }) {
  if (showing) return words.phase_title;
  return `${paused ? "Paused · " : ""}${words.phase_title} · ${population.toLocaleString()} alive`;
}

const swatch = (name) => choice("palette", name, make("i", { className: "swatch" }), capital(name));

const stampOption = (name) => new Option(name === "random" ? "A surprise" : patternTitle(name), name);

function showValue(input, value) {
  if (input.type === "checkbox") input.checked = value;
  else if (input.type === "radio") input.checked = input.value === value;
  else if (input.name === "tick") {
    const distances = wall.state.ticks.map((tick) => Math.abs(Math.log(tick / value)));
    input.max = distances.length - 1;
    input.value = distances.indexOf(Math.min(...distances));
    input.ariaValueText = wall.state.words.speed;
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
  fill($("palettes"), state.palettes, swatch);
  fill($("controls").querySelector("[name=stamp]"), [...new Set([...state.stamps, state.stamp])], stampOption);
  for (const input of [...$("controls").elements].filter(isASetting)) {
    const isBeingTyped = input === document.activeElement && input.type === "time";
    if (!isBeingTyped && !isHeld(input)) showValue(input, state[input.name]);
    if (input.type === "range") input.style.setProperty("--share", (input.value - input.min) / (input.max - input.min));
  }
  $("status").textContent = statusText(state);
  $("return").hidden = !state.showing;
  setText($("on-text"), state.on ? "On" : "Off");
  setText($("pause-text"), state.paused ? "Play" : "Pause");
  $("pause-icon").setAttribute("d", state.paused ? PLAY_ICON : PAUSE_ICON);
  $("tick-text").textContent = state.words.speed;
  $("brightness-text").textContent = lightText(state);
  $("night_brightness-text").textContent = state.night_brightness ? `${state.night_brightness}%` : "dark";
});

whileOpen(["light"], (state) => state.palettes, async () => {
  const { palettes } = (await call("GET", "palettes")) ?? {};
  for (const choice of $("palettes").children) {
    const colours = palettes?.[choice.control.value];
    if (colours) choice.querySelector(".swatch").style.background = `conic-gradient(${[...colours, colours[0]]})`;
  }
});

for (const slider of document.querySelectorAll("[type=range]")) onSlide(slider, () => change(valuesOf(slider)));

$("controls").addEventListener("change", ({ target }) => {
  if (!isASetting(target) || target.type === "range") return;
  if (target.value) change(valuesOf(target));
  else complain("The night needs both of its times.");
});
$("controls").addEventListener("focusout", () => setTimeout(update));

$("pause").onclick = () => change({ paused: !(unsettled().paused ?? wall.state.paused) });
$("step").onclick = () => send("POST", "step");
$("return").onclick = async () => (await send("POST", "return")) && $("note").focus();
