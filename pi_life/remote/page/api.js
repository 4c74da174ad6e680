// Calls to the wall. Each ends within seconds, and a failure is told in an owner's words.

import { complain, tell } from "./notice.js";
import { token } from "./token.js";
import { boardKey, update, wall } from "./wall.js";

const PATIENCE_MS = 3500;
const LABELS = { night_start: "From", night_end: "Until", night: "Night", rule: "Rule", stamp: "Stamp" };

export async function request(method, path, body, signal = AbortSignal.timeout(PATIENCE_MS)) {
  const headers = { Authorization: `Bearer ${token()}` };
  const response = await fetch(`api/${path}`, { method, headers, body, signal });
  if (response.ok) return response;
  const { error, field } = await response.json();
  const message = field in LABELS ? error.replace(field, LABELS[field]) : error;
  throw Object.assign(new Error(message), { status: response.status });
}

// What `read` makes of the answer, or undefined once the owner has been told why there is none.
export async function call(method, path, body, read = (response) => response.json()) {
  if (wall.connection !== "live") return;
  try {
    return await read(await request(method, path, body));
  } catch (error) {
    const file = body instanceof File && error.status === 413 ? `${body.name}: ` : "";
    complain(error.status ? file + error.message : "The wall did not answer. Try again.");
  }
}

// A call that changes the wall. It gives the new state.
export async function send(method, path, body) {
  const state = await call(method, path, body);
  if (state) tell("");
  update(state && { state });
  return state;
}

export async function undo() {
  const state = await send("POST", "undo");
  if (state) tell(`Back at generation ${state.generation.toLocaleString()}. The board that was there is kept.`);
  return state;
}

export function offerUndo(text) {
  const key = boardKey();
  tell(text, { label: "Undo", act: undo, applies: () => !wall.state.showing && boardKey() === key });
}

// Says so if it is, since nobody could see what they did to it.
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
