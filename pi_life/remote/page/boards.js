// Undo, earlier boards, and a board as a file.

import { call, offerUndo, send, undo } from "./api.js";
import { $, aside, button, fill, make } from "./dom.js";
import { bringIntoView } from "./picture.js";
import { onState, whileOpen } from "./wall.js";

const UNDOES = {
  stamp: "the last stamps",
  reseed: "the new seeding",
  rule: "the change of rule or edges",
  load: "loading a board",
  restore: "restoring a board",
};

async function replaceBoard(method, path, body) {
  if (!(await send(method, path, body))) return;
  offerUndo("The board that was there is kept.");
  bringIntoView();
}

function earlierBoard({ id, until, ended_by: endedBy, generation, population, rule, edges }) {
  const date = new Date(until).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const title = make("p", {}, `Generation ${generation.toLocaleString()}, ${population.toLocaleString()} alive`);
  const restore = button("Restore", () => replaceBoard("POST", `restore?id=${id}`));
  return make("li", {}, make("div", {}, title, aside(`${rule}, ${edges === "wrap" ? "joined" : "dead"} edges. Ended by ${endedBy}, ${date}`)), restore);
}

whileOpen($("boards"), (state) => [state.latest_earlier], async () => {
  const earlier = await call("GET", "boards");
  if (earlier) fill($("earlier"), earlier.boards, earlierBoard);
});

onState((state) => {
  $("undo").disabled = !state.undo || Boolean(state.showing);
  $("undo").textContent = state.undo ? `Undo ${UNDOES[state.undo]}` : "Nothing to undo";
});

$("undo").onclick = async () => (await undo()) && bringIntoView();

$("load").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) await replaceBoard("PUT", `board.rle?${new URLSearchParams({ file: file.name })}`, file);
  target.value = "";
};

$("download").onclick = async () => {
  const blob = await call("GET", "board.rle", undefined, (response) => response.blob());
  if (!blob) return;
  const href = URL.createObjectURL(blob);
  make("a", { href, download: "pi-life.rle" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};
