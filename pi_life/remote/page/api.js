// Calls the wall's API. Each call has a timeout, and a failure is shown in plain words.

import { make } from "./dom.js";
import { complain, tell } from "./notice.js";
import { token } from "./token.js";
import { update, wall } from "./wall.js";
import { CHANGES } from "./words.js";

const PATIENCE_MS = 3500;
const DOWNLOAD_PATIENCE_MS = 120000;
const LABELS = { night_start: "From", night_end: "Until", night: "Night", rule: "Rule", stamp: "Stamp", time_zone: "Time zone" };

function abortAfter(milliseconds) {
  const controller = new AbortController(); // iOS 15 has no AbortSignal.timeout
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

export async function request(method, path, body, signal = abortAfter(PATIENCE_MS)) {
  // The wall drops a change that reaches it late, since by then the page has called it failed.
  const deadline = Math.round(wall.clockOffsetMs + performance.now() + 0.8 * PATIENCE_MS);
  const headers = { "X-Token": token(), "X-Deadline": deadline }; // Authorization is left to a proxy's own login
  const response = await fetch(`api/${path}`, { method, headers, body, signal });
  if (response.ok) return response;
  const { error, field, roomiest } = await response.json();
  const message = field in LABELS ? error.replace(field, LABELS[field]) : error;
  throw Object.assign(new Error(message), { status: response.status, roomiest });
}

// Returns the answer, or undefined once the owner has been told why there is none. `offerFor` turns a refusal into a button.
export async function call(method, path, body, { read = "json", signal, offerFor } = {}) {
  if (wall.connection !== "live") return;
  try {
    return await (await request(method, path, body, signal))[read]();
  } catch (error) {
    const file = body instanceof File && error.status === 413 ? `${body.name}: ` : "";
    complain(error.status ? file + error.message : "The wall did not answer. Try again.", offerFor?.(error));
  }
}

export async function download(path, fileName) {
  const blob = await call("GET", path, undefined, { read: "blob", signal: abortAfter(DOWNLOAD_PATIENCE_MS) });
  if (!blob) return;
  const href = URL.createObjectURL(blob);
  make("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE_MS);
  tell(`${fileName} is on its way.${isSecureContext ? "" : " If your browser calls it insecure, choose Keep."}`);
}

// Makes a call that changes the wall, and returns the new state.
export async function send(method, path, body, options) {
  const state = await call(method, path, body, options);
  if (state) tell("");
  update(state && { state });
  return state;
}

// Undoes a change. The wall refuses if it is no longer the latest.
export async function undo({ undo: kind, undo_id: id }) {
  if (await send("POST", `undo?id=${id}`)) tell(`Undone. The wall is as it was before the ${CHANGES[kind]}.`);
}

export function offerUndo(text) {
  const { state } = wall;
  tell(text, { label: "Undo", act: () => undo(state), applies: () => !wall.state.showing && wall.state.undo_id === state.undo_id });
}

// Returns whether the wall is off. If so, it offers to turn it on, since a change would not be seen.
export function isOff() {
  if (wall.state.on && wall.state.brightness) return false;
  tell("The wall is off.", { label: "Turn on", act: () => change({ on: true }), applies: () => !wall.state.light });
  return true;
}

// One change of settings is under way at a time, so that a dragged slider ends on its last value.
let waiting = {};
let underWay = null;

export const unsettled = () => ({ ...underWay, ...waiting });

export async function change(values) {
  Object.assign(waiting, values);
  update();
  if (underWay) return;
  let state;
  do {
    [underWay, waiting] = [waiting, {}];
    state = await send("PATCH", "state", JSON.stringify(underWay));
  } while (state && Object.keys(waiting).length);
  [underWay, waiting] = [null, {}]; // after a failure, nothing is left to fire later
  update();
  return state;
}
