// Shows and sets when the wall dims, in the wall's own time zone.

import { call, change, unsettled } from "./api.js";
import { $, aside, choice, setText } from "./dom.js";
import { isFarFromZone, placeIn, placeText } from "./place.js";
import { onState, update, wall, whileOpen } from "./wall.js";

const MODES = [
  ["off", "Never dim", "the same all night"],
  ["clock", "By the clock", "at times you set"],
  ["sun", "By the sun", "from dusk to dawn"],
  ["always", "Always dim", "night all day"],
];
const SETTINGS = ["night", "night_start", "night_end", "latitude", "longitude", "time_zone", "awake_until"];
const REFRESH_MS = 20000;

let awaitsAPlace = false; // "by the sun" is picked, and cannot be sent without one
let shownPlace; // the field is written over only when the wall's place changes
let problem = "";
let clock;

function clockText({ time, zone, dims_at: dimsAt, brightens_at: brightensAt }, awakeUntil) {
  const sentences = [`The wall's own time is ${time} (${zone}).`];
  if (awakeUntil) sentences.push(`It has been woken, until ${awakeUntil}.`);
  if (dimsAt) sentences.push(`It next starts to dim at ${dimsAt}.`);
  if (brightensAt) sentences.push(`It starts to brighten at ${brightensAt}.`);
  return sentences.join(" ");
}

function doubtText({ longitude }) {
  if (problem) return problem;
  if (awaitsAPlace) return "Paste the wall's latitude and longitude from a map, and it will follow the sun.";
  if (longitude === null || !clock || !isFarFromZone(longitude, clock.utc_offset_hours)) return "";
  return `That place is far from the wall's time zone, ${clock.zone}. Are the two swapped, or east and west? The time zone is under Set-up.`;
}

function sendPlace() {
  problem = "";
  awaitsAPlace = true;
  try {
    if ($("place").value.trim()) {
      const place = placeIn($("place").value);
      $("place").value = placeText(place);
      awaitsAPlace = false;
      change({ ...place, night: "sun" });
    }
  } catch (error) {
    problem = error.message;
  }
  update();
}

$("place").onchange = sendPlace;

$("night-mode").append(...MODES.map(([mode, title, line]) => choice("night-mode", mode, title, aside(line))));
$("night-mode").onchange = ({ target: { value } }) => {
  awaitsAPlace = value === "sun";
  if (awaitsAPlace) sendPlace();
  else change({ night: value });
  update();
};

whileOpen(["night", "setup"], (state) => [...SETTINGS.map((key) => state[key]), Math.floor(Date.now() / REFRESH_MS)], async () => {
  clock = (await call("GET", "night")) ?? clock;
  update();
});
setInterval(() => wall.state && update(), REFRESH_MS); // a paused wall sends no news

onState((known) => {
  const state = { ...known, ...unsettled() };
  const mode = awaitsAPlace ? "sun" : state.night;
  $("night-mode").querySelector(`[value=${mode}]`).checked = true;
  $("by-the-clock").hidden = mode !== "clock";
  $("by-the-sun").hidden = mode !== "sun";
  const place = known.latitude === null || known.longitude === null ? "" : placeText(known);
  if (place !== shownPlace) $("place").value = shownPlace = place;
  const doubt = mode === "sun" ? doubtText(state) : "";
  const isNew = doubt !== $("place-problem").textContent;
  setText($("place-problem"), doubt);
  if (isNew) $("place-problem").scrollIntoView({ block: "nearest" });
  if (!clock) return;
  $("clock").textContent = clockText(clock, state.awake_until);
  $("zone-text").textContent = `The wall's clock says ${clock.time} (${clock.zone}).`;
});
