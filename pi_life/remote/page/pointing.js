// Names the object that was tapped, and follows it with a ring for as long as it lasts.

import { call } from "./api.js";
import { tell } from "./notice.js";
import { mark } from "./picture.js";
import { boardKey, onState, update, wall } from "./wall.js";
import { kindTitle } from "./words.js";

const CHECK_MS = 500;

let found; // the object, with the `generation` that it was seen at
let board; // the key of the board that was tapped
let isChecking = false;

// Returns a cell's distance from a box, or 0 inside it. The box may wrap round the board's edges.
function cellsAway(box, { x, y }) {
  const along = (at, start, length, side) => {
    const past = (at - start + side) % side;
    return past < length ? 0 : Math.min(past - length + 1, side - past);
  };
  return Math.max(along(x, box.x, box.width, wall.state.width), along(y, box.y, box.height, wall.state.height));
}

// Fetches the objects near a cell, nearest first.
async function objectsNear(place) {
  const answer = await call("GET", `objects?${new URLSearchParams(place)}`);
  const objects = answer?.now.map((object) => ({ ...object, generation: answer.generation }));
  return objects?.sort((a, b) => cellsAway(a, place) - cellsAway(b, place) || a.width - b.width);
}

function boxNow() {
  const periods = (wall.state.generation - found.generation) / found.period;
  return { ...found, x: found.x + periods * found.travel[0], y: found.y + periods * found.travel[1] };
}

export async function identify(place) {
  const objects = await objectsNear(place);
  if (!objects) return;
  [found, board] = [objects[0], boardKey()];
  if (found) tell(`${kindTitle(found)}. It ${found.does ?? (found.period > 1 ? `repeats every ${found.period} steps` : "keeps still")}.`);
  else tell("Nothing there has settled into a shape yet.");
  update();
}

setInterval(async () => {
  if (!found || isChecking || found.generation === wall.state.generation) return;
  const [sought, box] = [found, boxNow()];
  const middle = (start, length, side) => ((Math.floor(start + length / 2) % side) + side) % side;
  isChecking = true;
  const objects = await objectsNear({ x: middle(box.x, box.width, wall.state.width), y: middle(box.y, box.height, wall.state.height) });
  isChecking = false;
  if (found !== sought) return;
  found = objects?.find(({ apgcode }) => apgcode === sought.apgcode);
  if (objects && !found) tell("It has run into something, and is gone.");
  update();
}, CHECK_MS);

onState(() => {
  if (board && (board !== boardKey() || wall.pane !== "sightings")) {
    found = board = undefined;
    tell("");
  }
  mark("found", found && boxNow());
});
