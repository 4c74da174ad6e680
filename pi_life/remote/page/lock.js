// Unlocks the page with the token in its address, the QR code on the wall, or a pasted link.

import { request } from "./api.js";
import { $ } from "./dom.js";
import { watch } from "./stream.js";
import { offer } from "./token.js";
import { onUpdate, wall } from "./wall.js";

const A_TOKEN = /(?:^|#)([\w-]{16,})$/;
const A_CODE = /(?:#pair=|\/P\/)(\w+)$/i;

onUpdate(() => {
  $("lock").hidden = wall.connection !== "locked";
  document.querySelector("main").hidden = wall.connection === "locked";
  if (wall.connection === "live") explain("");
  else if (wall.hadToken && !$("lock").hidden && !$("lock-problem").textContent) explain("That link is for another wall, or has been replaced.");
});

const explain = (text) => ($("lock-problem").textContent = text);

// Takes a link with the token, or the address from the code on the wall.
async function enterBy(link) {
  const [, code] = link.match(A_CODE) ?? [];
  explain("");
  offer(link.match(A_TOKEN)?.[1] ?? "");
  try {
    if (code) offer((await (await request("POST", "pair", JSON.stringify({ code }))).json()).token);
  } catch (error) {
    explain(`${error.status ? "That code has been used, or is too old." : "The wall did not answer."} Hold the knob for a new code.`);
  }
  watch();
}

$("lock").onsubmit = (event) => {
  event.preventDefault();
  const link = $("link").value.trim();
  if (A_TOKEN.test(link) || A_CODE.test(link)) enterBy(link);
  else explain("That is not the whole link. It has a long secret after the #.");
};

export const enter = () => enterBy(location.hash);

addEventListener("hashchange", enter);
