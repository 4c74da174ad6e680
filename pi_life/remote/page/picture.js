// Draws the wall as LEDs, with a box round any cells that are marked.

import { $, make } from "./dom.js";
import { onState, wall } from "./wall.js";

const ROUND_FROM_PIXELS = 5;
const READABLE_PERCENT = 50; // a dimmer wall is shown as if it had this much light
const DIMMEST_SENT_PERCENT = 20;

const canvas = $("wall");
const marks = new Map();
let frame, background;

export function showFrame(base64, colour) {
  const image = new Image();
  image.onload = () => {
    [frame, background] = [image, colour];
    draw();
  };
  image.src = `data:image/png;base64,${base64}`;
}

// `box` has x, y, width and height, in cells. Without one, that mark is taken away.
export function mark(name, box) {
  if (box) marks.set(name, box);
  else marks.delete(name);
  draw();
}

export const bringIntoView = () => canvas.scrollIntoView({ block: "nearest" });

function draw() {
  if (!frame) return;
  const cell = Math.max(1, Math.round((canvas.clientWidth * devicePixelRatio) / frame.width));
  const [width, height] = [frame.width * cell, frame.height * cell];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = false;
  context.drawImage(frame, 0, 0, width, height);
  if (cell >= ROUND_FROM_PIXELS) {
    context.fillStyle = context.createPattern(gaps(cell), "repeat");
    context.fillRect(0, 0, width, height);
  }
  brighten(context);
  Object.assign(context, { strokeStyle: "#9cc4f0", lineWidth: 2 * devicePixelRatio });
  for (const box of marks.values()) {
    context.strokeRect((box.x - 0.5) * cell, (box.y - 0.5) * cell, (box.width + 1) * cell, (box.height + 1) * cell);
  }
}

function gaps(cell) {
  const tile = make("canvas", { width: cell, height: cell });
  const context = tile.getContext("2d");
  context.fillStyle = background;
  context.rect(0, 0, cell, cell);
  context.arc(cell / 2, cell / 2, 0.43 * cell, 0, 2 * Math.PI);
  context.fill("evenodd");
  return tile;
}

// By adding the picture to itself, since Safari has no filters on a canvas.
function brighten(context) {
  context.save();
  context.globalCompositeOperation = "lighter";
  for (let gain = READABLE_PERCENT / Math.max(wall.state.light, DIMMEST_SENT_PERCENT); gain > 1; gain /= 2) {
    context.globalAlpha = Math.min(gain - 1, 1);
    context.drawImage(canvas, 0, 0);
  }
  context.restore();
}

onState((state) => {
  document.documentElement.style.setProperty("--ratio", state.width / state.height);
  const why = state.on && state.brightness ? "Dark for the night. Tap to wake it." : "Off";
  $("veil").textContent = state.light ? "" : why;
});

new ResizeObserver(draw).observe(canvas);
