// What shows in place of the wall when this browser has no good link.

import { $ } from "./dom.js";
import { watch } from "./stream.js";
import { offer } from "./token.js";
import { onUpdate, wall } from "./wall.js";

onUpdate(() => {
  $("lock").hidden = wall.connection !== "locked";
  document.querySelector("main").hidden = wall.connection === "locked";
});

$("lock").onsubmit = (event) => {
  event.preventDefault();
  const secret = $("link").value.trim().split("#").pop();
  if (!/^[\w-]{16,}$/.test(secret)) {
    $("lock-problem").textContent = "That is not the whole link. It has a long secret after the #.";
    return;
  }
  $("lock-problem").textContent = "";
  offer(secret);
  watch(() => ($("lock-problem").textContent = "That link is for another wall, or has been replaced."));
};

addEventListener("hashchange", () => {
  offer(location.hash.slice(1));
  watch();
});
