// One line at the foot of the screen, wherever the page is scrolled to.

import { $ } from "./dom.js";
import { onUpdate, wall } from "./wall.js";

const SHOWS_FOR_MS = 12000;
const LOST = { text: "The wall is not answering. Reconnecting…", isProblem: true };

let latest, timer;

export function tell(text, action, isProblem = false) {
  latest = text ? { text, action, isProblem } : undefined;
  clearTimeout(timer);
  if (latest) timer = setTimeout(tell, SHOWS_FOR_MS);
  show();
}

export const complain = (text) => tell(text, undefined, true);

function show() {
  if (wall.connection !== "live") latest = undefined;
  const { text = "", action, isProblem } = (wall.connection === "lost" ? LOST : latest) ?? {};
  $("notice").hidden = !text;
  if ($("note").textContent !== text) $("note").textContent = text;
  $("note").className = isProblem ? "problem" : "";
  Object.assign($("notice-action"), { hidden: !action?.applies(), textContent: action?.label, onclick: action?.act });
}

onUpdate(show);
