// Getting in: by the address, by the code on the wall, or by a pasted link.

import { request } from "./api.js";
import { $ } from "./dom.js";
import { watch } from "./stream.js";
import { offer } from "./token.js";
import { onUpdate, wall } from "./wall.js";

const A_TOKEN = /^[\w-]{16,}$/;

onUpdate(() => {
  $("lock").hidden = wall.connection !== "locked";
  document.querySelector("main").hidden = wall.connection === "locked";
});

$("lock").onsubmit = (event) => {
  event.preventDefault();
  const secret = $("link").value.trim().split("#").pop();
  if (!A_TOKEN.test(secret)) {
    $("lock-problem").textContent = "That is not the whole link. It has a long secret after the #.";
    return;
  }
  $("lock-problem").textContent = "";
  offer(secret);
  watch(() => ($("lock-problem").textContent = "That link is for another wall, or has been replaced."));
};

async function pair(code) {
  try {
    const { token } = await (await request("POST", "pair", JSON.stringify({ code }))).json();
    history.replaceState(null, "", `#${token}`);
  } catch (error) {
    const cause = error.status ? "That code has been used, or is too old." : "The wall did not answer.";
    $("lock-problem").textContent = `${cause} Hold the knob for a new code.`;
  }
}

export async function enter() {
  const [, code] = location.hash.match(/^#pair=(.*)/) ?? [];
  if (code) await pair(code);
  offer(location.hash.slice(1).match(A_TOKEN)?.[0] ?? "");
  watch();
}

addEventListener("hashchange", enter);
