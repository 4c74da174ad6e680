// The forecast, the field guide, and pointing at something to learn what it is.

import { call } from "./api.js";
import { $, aside, fill, make, preview } from "./dom.js";
import { bringIntoView, mark } from "./picture.js";
import { boardKey, onState, wall, whileOpen } from "./wall.js";

const REFRESH_MS = 15000;

const day = (date) => new Date(date).toLocaleDateString(undefined, { dateStyle: "medium" });

function soon({ seconds, generation }) {
  if (seconds === null) return `in ${generation - wall.state.generation} ticks`;
  if (seconds < 50) return "any moment";
  if (seconds < 90) return "in about a minute";
  if (seconds < 90 * 60) return `in about ${Math.round(seconds / 60)} minutes`;
  return `in about ${Math.round(seconds / 3600)} hours`;
}

function guideEntry({ apgcode, name, rare, count, first, last, stamped, picture }) {
  const dates = day(first) === day(last) ? `on ${day(last)}` : `${day(first)} to ${day(last)}`;
  const title = make("p", { className: rare ? "rare" : "" }, name ?? apgcode);
  const facts = aside(`${count.toLocaleString()} seen, ${dates}${stamped ? ". Stamped by a person" : ""}`);
  return make("li", {}, preview(picture), make("div", {}, title, facts));
}

whileOpen($("sightings"), (state) => [state.undo, Math.floor(Date.now() / REFRESH_MS)], async () => {
  const answer = await call("GET", "guide");
  if (answer) fill($("guide"), answer.guide, guideEntry);
});

onState(({ forecast }) => {
  $("forecast-text").textContent = forecast ? `${forecast.name} ${soon(forecast)}` : "";
  $("forecast").textContent = forecast
    ? `Next to arise: ${forecast.name}, ${soon(forecast)}, unless someone changes the board.`
    : "Nothing rare is forecast just now.";
});

// ---- Pointing ----

export const isPointing = () => !$("pointing").hidden;

// From a box that may lie across the wrap. It is 0 inside.
function cellsAway(box, { x, y }) {
  const along = (at, start, length, side) => {
    const past = (at - start + side) % side;
    return past < length ? 0 : Math.min(past - length + 1, side - past);
  };
  return Math.max(along(x, box.x, box.width, wall.state.width), along(y, box.y, box.height, wall.state.height));
}

function description({ name, apgcode, kind, period }) {
  const behaviour = kind === "still life" ? "a still life" : `${kind === "oscillator" ? "an" : "a"} ${kind} of period ${period}`;
  return `${name ?? `No common name (${apgcode})`}: ${behaviour}.`;
}

export async function identify(place) {
  const objects = await call("GET", `objects?${new URLSearchParams(place)}`);
  if (!objects) return;
  const [nearest] = objects.now.sort((a, b) => cellsAway(a, place) - cellsAway(b, place) || a.width - b.width);
  mark("found", nearest);
  $("pointing-text").textContent = nearest ? description(nearest) : "Nothing there has settled into a shape yet.";
}

function forgetWhatWasFound() {
  mark("found");
  $("pointing-text").textContent = "Tap something on the wall.";
}

let pointedOn;
onState(() => {
  if (pointedOn !== boardKey()) forgetWhatWasFound();
  pointedOn = boardKey();
});

$("point").onclick = () => {
  $("pointing").hidden = false;
  $("wall").focus();
  bringIntoView();
};

$("stop-pointing").onclick = () => {
  $("pointing").hidden = true;
  forgetWhatWasFound();
};
