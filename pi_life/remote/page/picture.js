// Draws the wall as LEDs, with a ring round any cells that are marked.

import { $, make } from "./dom.js";
import { onState, wall } from "./wall.js";

const ROUND_FROM_PIXELS = 5;
const LIFT = 0.45; // of full light, so that a dim wall can still be read
const SENT_TRUE_FROM_PERCENT = 30; // below this, the wall brightens the frames before it sends them

const canvas = $("wall");
let frame, background;

export function showFrame(base64, colour) {
  const image = new Image();
  image.onload = () => {
    [frame, background] = [image, colour];
    draw();
  };
  image.src = `data:image/png;base64,${base64}`;
}

// Puts a ring round each box, which has x, y, width and height in cells, in place of the last rings of that name.
export function mark(name, ...boxes) {
  for (const ring of $("marks").querySelectorAll(`.${name}`)) ring.remove();
  $("marks").append(...boxes.filter(Boolean).map((box) => ringRound(box, name)));
}

function ringRound(box, name) {
  const ring = make("div", { className: `mark ${name}` });
  const { width, height } = wall.state;
  const percent = (cells, side) => `${(100 * cells) / side}%`;
  const middle = (start, length, side) => percent((((start + length / 2) % side) + side) % side, side);
  const room = 2 + 0.4 * Math.min(box.width, box.height); // for the corners
  Object.assign(ring.style, {
    left: middle(box.x, box.width, width),
    top: middle(box.y, box.height, height),
    width: percent(box.width + room, width),
    height: percent(box.height + room, height),
  });
  return ring;
}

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
  $("glow").getContext("2d").drawImage(frame, 0, 0, $("glow").width, $("glow").height);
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

// Returns how much to brighten a dim picture. A dimmer wall never comes out brighter.
function gainAt(lightPercent) {
  const level = Math.max(lightPercent, SENT_TRUE_FROM_PERCENT) / 100;
  return (LIFT + (1 - LIFT) * level) / level;
}

onState((state) => {
  document.documentElement.style.setProperty("--ratio", state.width / state.height);
  canvas.style.filter = `brightness(${gainAt(state.light)})`;
  const why = state.on && state.brightness ? "Dark for the night. Tap to wake it." : "Off";
  $("veil").textContent = state.light ? "" : why;
});

new ResizeObserver(draw).observe(canvas);
