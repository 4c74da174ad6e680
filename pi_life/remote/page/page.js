// Shows one pane at a time. Each module looks after its own part, from the moment that it is imported.

import "./controls.js";
import "./aim.js";
import "./sightings.js";
import "./patterns.js";
import "./boards.js";
import "./night.js";
import "./rules.js";
import "./setup.js";
import { $ } from "./dom.js";
import { enter } from "./lock.js";
import { tell } from "./notice.js";
import { update, wall } from "./wall.js";

const tabs = document.querySelectorAll("nav button");

function open(pane) {
  $("more").hidden = !$("more").querySelector(`[value=${pane}]`);
  if (!$("more").hidden) $("more-tab").value = pane;
  for (const tab of tabs) tab.ariaCurrent = tab.value === pane;
  for (const section of document.querySelectorAll(".pane")) section.hidden = section.id !== pane;
  tell("");
  update({ pane });
}

for (const tab of tabs) tab.onclick = () => open(tab.value);

// An arrow shows while a pane has more below.
function showAnyMore() {
  const pane = $(wall.pane);
  $("controls").classList.toggle("has-more", pane.scrollTop + pane.clientHeight < pane.scrollHeight - 24);
}
$("controls").addEventListener("scroll", showAnyMore, true);
setInterval(showAnyMore, 300); // a pane grows as its parts load

open("light");
enter();
