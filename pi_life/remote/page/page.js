"use strict";

const RETRY_MS = 1500;
const SILENCE_MS = 12000; // the wall sends something at least every 5 s
const EDIT_MS = 800; // a control that is being moved is not set from outside

const $ = (id) => document.getElementById(id);
const canvas = $("wall");
const inputs = () => [...$("controls").querySelectorAll("[name]")];
const edited = new Map();
let state, picture, aim, noteTimer;

// ---- Talking to the wall ----

async function call(method, path, body, signal) {
  const headers = { Authorization: `Bearer ${location.hash.slice(1)}` };
  const response = await fetch(`api/${path}`, { method, headers, body, signal });
  if (response.ok) return response;
  throw Object.assign(new Error((await response.json()).error), { status: response.status });
}

async function send(method, path, body) {
  try {
    state = await (await call(method, path, body)).json();
    note("");
    if (path === "pattern") canvas.scrollIntoView({ block: "nearest", behavior: "smooth" });
  } catch (error) {
    note(error.status ? error.message : "The wall did not answer.");
    edited.clear();
  }
  showState();
}

// One change is under way at a time, so that a dragged slider ends on its last value.
let waiting = null;
async function change(values) {
  const busy = waiting !== null;
  waiting = { ...waiting, ...values };
  while (!busy && waiting) {
    const batch = waiting;
    await send("PATCH", "state", JSON.stringify(batch));
    if (waiting === batch) waiting = null;
  }
}

async function watch() {
  const hangUp = new AbortController();
  let silence = setTimeout(() => hangUp.abort(), SILENCE_MS);
  let why = "Reconnecting…";
  try {
    const reader = (await call("GET", "stream", undefined, hangUp.signal)).body.getReader();
    const decoder = new TextDecoder();
    for (let text = "", chunk; !(chunk = await reader.read()).done && !document.hidden; ) {
      clearTimeout(silence);
      silence = setTimeout(() => hangUp.abort(), SILENCE_MS);
      const events = (text + decoder.decode(chunk.value, { stream: true })).split("\n\n");
      text = events.pop();
      events.forEach(receive);
    }
  } catch (error) {
    if (error.status) why = error.message;
  }
  clearTimeout(silence);
  hangUp.abort();
  $("status").textContent = why;
  $("controls").disabled = !document.hidden;
  if (document.hidden) document.addEventListener("visibilitychange", watch, { once: true });
  else setTimeout(watch, RETRY_MS);
}

function receive(event) {
  const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
  if (name === "state") {
    state = JSON.parse(data);
    showState();
  } else if (name === "frame") {
    const image = new Image();
    image.onload = () => { picture = image; draw(); };
    image.src = `data:image/png;base64,${data}`;
  }
}

// ---- Showing it ----

function note(text) {
  $("note").textContent = text;
  if (text) $("note").scrollIntoView({ block: "nearest" });
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => ($("note").textContent = ""), 12000);
}

function fill(parent, names, make) {
  if (parent.dataset.names === JSON.stringify(names)) return;
  parent.dataset.names = JSON.stringify(names);
  parent.replaceChildren(...names.map(make));
}

function palettePill(value) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const pill = make("label", { className: "pill" });
  pill.append(make("input", { type: "radio", name: "palette", value }), make("span", { textContent: value }));
  return pill;
}

function showState() {
  if (!state) return;
  $("controls").disabled = false;
  $("status").textContent = `generation ${state.generation.toLocaleString()} · ${state.population} alive`;
  fill($("palettes"), state.palettes, palettePill);
  fill(document.querySelector("[name=stamp]"), state.stamps, (name) => new Option(name, name));
  for (const input of inputs()) {
    const typing = input === document.activeElement && ["number", "time"].includes(input.type);
    if (!typing && !(performance.now() < edited.get(input.name))) setInput(input, state[input.name]);
  }
  const rate = state.tick < 0.5 ? `${Math.round(1 / state.tick)} ticks a second` : `${state.tick} s a tick`;
  $("tick-text").textContent = state.paused ? "paused" : rate;
  $("brightness-text").textContent = `${state.brightness}%${state.darkness ? ", dimmed for the night" : ""}`;
  $("night_brightness-text").textContent = state.night_brightness ? `${state.night_brightness}%` : "black";
  const schedule = { clock: `${state.night_start} to ${state.night_end}`, sun: "by the sun", off: "never" };
  $("night-text").textContent = schedule[state.night] ?? state.night;
}

function setInput(input, value) {
  if (input.type === "checkbox") input.checked = value;
  else if (input.type === "radio") input.checked = input.value === value;
  else if (input.type === "time") input.value = value.replace(/^\d:/, "0$&");
  else if (input.name === "tick") {
    const distances = state.ticks.map((tick) => Math.abs(Math.log(tick / value)));
    input.max = state.ticks.length - 1;
    input.value = distances.indexOf(Math.min(...distances));
    input.ariaValueText = `${value} seconds a tick`;
  } else if (input.value !== String(value ?? "")) input.value = value ?? "";
}

function valuesOf(input) {
  if (input.name === "tick") return { tick: state.ticks[input.value], paused: false };
  if (input.type === "checkbox") return { [input.name]: input.checked };
  const numeric = ["range", "number"].includes(input.type);
  return { [input.name]: numeric ? (input.value === "" ? null : Number(input.value)) : input.value };
}

function draw() {
  if (!picture) return;
  const cell = Math.max(1, Math.round((canvas.clientWidth * devicePixelRatio) / picture.width));
  const [width, height] = [picture.width * cell, picture.height * cell];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = false;
  context.globalCompositeOperation = "source-over";
  context.drawImage(picture, 0, 0, width, height);
  if (cell >= 5) {
    for (const [operation, ink] of [["screen", "#0f0f0f"], ["multiply", context.createPattern(led(cell), "repeat")]]) {
      Object.assign(context, { globalCompositeOperation: operation, fillStyle: ink });
      context.fillRect(0, 0, width, height);
    }
  }
  if (aim) {
    Object.assign(context, { globalCompositeOperation: "source-over", strokeStyle: "#9cc4f0", lineWidth: 2 });
    context.strokeRect((aim.x - 1) * cell, (aim.y - 1) * cell, 3 * cell, 3 * cell);
  }
}

function led(cell) {
  const tile = Object.assign(document.createElement("canvas"), { width: cell, height: cell });
  const context = tile.getContext("2d");
  const light = context.createRadialGradient(cell / 2, cell / 2, cell * 0.34, cell / 2, cell / 2, cell * 0.48);
  light.addColorStop(0, "#fff");
  light.addColorStop(1, "#1c1c1c");
  context.fillStyle = light;
  context.fillRect(0, 0, cell, cell);
  return tile;
}

// ---- What the person does ----

const stamp = (place) => send("POST", "stamp", JSON.stringify(place));

canvas.addEventListener("click", (event) => {
  if (!state) return;
  const box = canvas.getBoundingClientRect();
  const cellAt = (share, cells) => Math.max(0, Math.min(cells - 1, Math.floor(share * cells)));
  stamp({
    x: cellAt((event.clientX - box.left) / box.width, state.width),
    y: cellAt((event.clientY - box.top) / box.height, state.height),
  });
});

canvas.addEventListener("keydown", (event) => {
  const moves = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], Enter: [0, 0], " ": [0, 0] };
  if (!state || !moves[event.key]) return;
  event.preventDefault();
  const [across, down] = moves[event.key];
  const { x, y } = aim ?? { x: state.width >> 1, y: state.height >> 1 };
  aim = { x: (x + across + state.width) % state.width, y: (y + down + state.height) % state.height };
  if (!across && !down) stamp(aim);
  draw();
});
canvas.addEventListener("blur", () => { aim = null; draw(); });
addEventListener("resize", draw);

for (const type of ["input", "change"]) {
  $("controls").addEventListener(type, ({ target }) => {
    if (!target.name || (type === "input") !== (target.type === "range")) return;
    edited.set(target.name, performance.now() + EDIT_MS);
    setTimeout(showState, EDIT_MS + 20);
    change(valuesOf(target));
  });
}

$("reseed").onclick = () => send("POST", "reseed");
$("paste").onclick = () => send("POST", "pattern", $("pasted").value);
$("upload").onchange = async ({ target }) => {
  if (target.files[0]) await send("POST", "pattern", target.files[0]);
  target.value = "";
};
$("download").onclick = async () => {
  try {
    const href = URL.createObjectURL(await (await call("GET", "board.rle")).blob());
    Object.assign(document.createElement("a"), { href, download: "pi-life.rle" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    note(error.message);
  }
};

watch();
