// When the wall dims, told in the wall's own time.

import { call, change, unsettled } from "./api.js";
import { $ } from "./dom.js";
import { degreesOf, isFarFromZone, pairIn } from "./place.js";
import { onState, update, wall, whileOpen } from "./wall.js";

const AXES = ["latitude", "longitude"];
const SETTINGS = ["night", "night_start", "night_end", ...AXES, "awake_until"];
const REFRESH_MS = 20000;

let awaitsAPlace = false; // "by the sun" is picked, and cannot be sent without one
let shownPlace; // the fields are written over only when the wall's place changes
let problem = "";
let clock;

function clockText({ time, zone, dims_at: dimsAt, brightens_at: brightensAt }, awakeUntil) {
  const sentences = [`The wall's own time is ${time} (${zone}).`];
  if (awakeUntil) sentences.push(`It has been woken, until ${awakeUntil}.`);
  if (dimsAt) sentences.push(`It next starts to dim at ${dimsAt}.`);
  if (brightensAt) sentences.push(`It starts to brighten at ${brightensAt}.`);
  return sentences.join(" ");
}

function placeText({ longitude }) {
  if (problem) return problem;
  if (awaitsAPlace) return "Give the wall's latitude and longitude, and it will follow the sun.";
  if (longitude === null || !clock || !isFarFromZone(longitude, clock.utc_offset_hours)) return "";
  return `That place is far from the wall's time zone, ${clock.zone}. Are the two swapped, or east and west?`;
}

function sendPlace() {
  const pair = AXES.map((axis) => pairIn($(axis).value)).find(Boolean);
  if (pair) AXES.forEach((axis, n) => ($(axis).value = pair[n]));
  const given = AXES.filter((axis) => $(axis).value.trim());
  try {
    const place = Object.fromEntries(given.map((axis) => [axis, degreesOf($(axis).value, axis)]));
    problem = "";
    awaitsAPlace = given.length < AXES.length;
    if (!awaitsAPlace) change({ ...place, night: "sun" });
  } catch (error) {
    problem = error.message;
  }
  update();
}

for (const axis of AXES) $(axis).onchange = sendPlace;

$("night-mode").onchange = ({ target: { value } }) => {
  awaitsAPlace = value === "sun";
  if (awaitsAPlace) sendPlace();
  else change({ night: value });
  update();
};

whileOpen($("night"), (state) => [...SETTINGS.map((key) => state[key]), Math.floor(Date.now() / REFRESH_MS)], async () => {
  clock = (await call("GET", "night")) ?? clock;
  update();
});
setInterval(() => wall.state && update(), REFRESH_MS); // a paused wall sends no news

onState((known) => {
  const state = { ...known, ...unsettled() };
  const mode = awaitsAPlace ? "sun" : state.night;
  $("night-mode").value = mode;
  $("by-the-clock").hidden = mode !== "clock";
  $("by-the-sun").hidden = mode !== "sun";
  const place = AXES.map((axis) => known[axis]).join();
  if (place !== shownPlace) {
    for (const axis of AXES) if ($(axis) !== document.activeElement) $(axis).value = known[axis] ?? "";
  }
  shownPlace = place;
  $("place-problem").textContent = mode === "sun" ? placeText(state) : "";
  $("clock").textContent = clock ? clockText(clock, state.awake_until) : "";
  const schedules = { off: "never", clock: `${state.night_start} to ${state.night_end}`, sun: "by the sun" };
  $("night-text").textContent = schedules[state.night] ?? state.night;
});
