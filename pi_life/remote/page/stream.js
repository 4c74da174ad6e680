// Follows the wall's events, and keeps trying when they stop.

import { request } from "./api.js";
import { showFrame } from "./picture.js";
import { accepted, refused, token } from "./token.js";
import { update, wall } from "./wall.js";

const RETRY_MS = 1500;
const SILENCE_MS = 8000; // the wall sends something at least every 5 s

let current, retry, background;

export async function watch() {
  clearTimeout(retry);
  current?.abort();
  const hangUp = (current = new AbortController());
  if (document.hidden) return;
  const hadToken = Boolean(token());
  let status;
  try {
    await follow(hangUp);
  } catch (error) {
    status = error.status;
  }
  if (hangUp !== current) return;
  if (status !== 401) {
    update({ connection: "lost" });
    retry = setTimeout(watch, RETRY_MS);
  } else if (refused()) {
    watch();
  } else {
    update({ connection: "locked", hadToken });
  }
}

async function follow(hangUp) {
  const whenSilent = () => setTimeout(() => hangUp.abort(), SILENCE_MS);
  let silence = whenSilent();
  try {
    const response = await request("GET", "stream", undefined, hangUp.signal);
    accepted();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(silence);
      silence = whenSilent();
      const events = (unfinished + chunk.value).split("\n\n");
      unfinished = events.pop();
      events.forEach(receive);
    }
  } finally {
    clearTimeout(silence);
  }
}

function receive(event) {
  const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
  if (name === "state") update({ state: JSON.parse(data), connection: "live" });
  if (name === "clock") wall.clockOffsetMs = data - performance.now();
  if (name === "background") background = data;
  if (name === "frame") showFrame(data, background);
}

document.addEventListener("visibilitychange", () => {
  if (!document.hidden) wall.visit += 1;
  watch();
});
