// Handles taps and key presses on the picture.

import { change, isOff, send } from "./api.js";
import { $ } from "./dom.js";
import { tellOfStamp } from "./patterns.js";
import { mark } from "./picture.js";
import { identify } from "./pointing.js";
import { wall } from "./wall.js";

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FAST_SHARE = 1 / 8; // of the board's side, for each press with Shift

const canvas = $("wall");
let aim;

async function tap(place) {
  if (isOff()) return;
  if (!wall.state.light) {
    change({ on: true }); // which wakes it
  } else if (wall.pane === "sightings") {
    identify(place);
  } else if (await send("POST", "stamp", JSON.stringify(place))) {
    tellOfStamp(place, wall.state.stamp_rule);
  }
}

function aimAt(place) {
  aim = place;
  mark("aim", aim && { ...aim, width: 1, height: 1 });
  $("aim").textContent = aim ? `Column ${aim.x + 1}, row ${aim.y + 1}.` : "";
}

const middle = () => ({ x: wall.state.width >> 1, y: wall.state.height >> 1 });

canvas.onclick = ({ clientX, clientY }) => {
  if (wall.connection !== "live") return;
  const box = canvas.getBoundingClientRect();
  const cellAt = (share, cells) => Math.max(0, Math.min(cells - 1, Math.floor(share * cells)));
  tap({
    x: cellAt((clientX - box.left) / box.width, wall.state.width),
    y: cellAt((clientY - box.top) / box.height, wall.state.height),
  });
};

canvas.onkeydown = (event) => {
  const isTap = ["Enter", " "].includes(event.key);
  if (wall.connection !== "live" || !(isTap || event.key in MOVES)) return;
  event.preventDefault();
  const [across, down] = MOVES[event.key] ?? [0, 0];
  const moved = (from, by, side) => (from + by * (event.shiftKey ? Math.ceil(side * FAST_SHARE) : 1) + side) % side;
  const { x, y } = aim ?? middle();
  aimAt({ x: moved(x, across, wall.state.width), y: moved(y, down, wall.state.height) });
  if (isTap) tap(aim);
};

canvas.onfocus = () => wall.state && canvas.matches(":focus-visible") && aimAt(middle());
canvas.onblur = () => aimAt(undefined);
