// Fills the line under the picture with the latest message, or else what a tap does.

import { $, setText } from "./dom.js";
import { onUpdate, wall } from "./wall.js";

const SHOWS_FOR_MS = 12000;
const LOST = { text: "The wall is not answering. Reconnecting…", tone: "problem" };

let latest, timer;

// Shows a message for a while, with a button if there is an `action`: { label, act, applies }.
export function tell(text, action, tone = "") {
  latest = text ? { text, action, tone } : undefined;
  clearTimeout(timer);
  if (latest) timer = setTimeout(tell, SHOWS_FOR_MS);
  show();
}

export const complain = (text, action) => tell(text, action, "problem");

function hint() {
  if (wall.connection !== "live" || !wall.state.light) return "";
  return wall.pane === "sightings" ? "Tap anything to learn what it is. A ring marks something rare, and is dashed until it comes." : "Tap the picture to add a little life.";
}

function show() {
  if (wall.connection !== "live") latest = undefined;
  const { text, action, tone } = (wall.connection === "lost" ? LOST : latest) ?? { text: hint(), tone: "hint" };
  setText($("note"), text);
  $("note").className = tone;
  setText($("not-saved"), wall.state?.not_saved ?? "");
  const hidden = !action?.applies();
  if (hidden && document.activeElement === $("notice-action")) $("note").focus();
  setText($("notice-action"), action?.label ?? "");
  $("notice-action").hidden = hidden;
}

$("notice-action").onclick = () => {
  const { act } = latest.action;
  tell(""); // at once, so that a second tap finds nothing there
  act();
};

onUpdate(show);
