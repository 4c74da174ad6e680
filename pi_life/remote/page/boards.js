// All that replaces the board: a fresh start, undo, a file, and earlier boards.

import { call, download, offerUndo, request, send, undo } from "./api.js";
import { $, aside, button, make, steadyList } from "./dom.js";
import { onState, whileOpen } from "./wall.js";
import { capital, counted, dayAndTime, ruleTitle } from "./words.js";

const RETRY_MS = 1500;
const UNDOES = { stamp: "adding", reseed: "fresh start", rule: "rule change", load: "loading", restore: "restoring" };

async function replaceBoard(news, method, path, body) {
  if (await send(method, path, body)) offerUndo(`${news} The one before it is under Earlier boards.`);
}

// There may be 500, so each is fetched when it comes into view.
const thumbnails = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) if (isIntersecting) loadThumbnail(target);
});

async function loadThumbnail(element) {
  thumbnails.unobserve(element);
  try {
    const { png } = await (await request("GET", `thumbnail?id=${element.parentNode.boardId}`)).json();
    element.style.backgroundImage = `url(data:image/png;base64,${png})`;
  } catch (error) {
    if (error.status !== 400) setTimeout(() => thumbnails.observe(element), RETRY_MS);
  }
}

// A button that is really disabled would lose the focus.
const unlessIdle = (act) => (event) => event.currentTarget.ariaDisabled !== "true" && act();

function earlierBoard({ id, until, shown_for: shownFor, population, rule, edges }) {
  const thumbnail = make("span", { className: "thumbnail" });
  const laws = `${ruleTitle(rule)}${edges === "wrap" ? "" : ", with walls"}`;
  const facts = [aside(`until ${dayAndTime(until)}`), aside(`${capital(laws)} · ${population.toLocaleString()} alive`)];
  const restore = button("small", unlessIdle(() => replaceBoard("That board is back.", "POST", `restore?id=${id}`)), "Restore");
  thumbnails.observe(thumbnail);
  return make("li", { boardId: id }, thumbnail, make("div", {}, `Shown for ${shownFor}`, ...facts), restore);
}

const showBoards = steadyList($("boards-latest"), (boards) => {
  thumbnails.disconnect();
  $("earlier").replaceChildren(...boards.map(earlierBoard));
});

whileOpen(["boards"], (state) => [state.latest_earlier], async (hasJustOpened) => {
  const { boards } = (await call("GET", "boards")) ?? {};
  if (!boards) return;
  showBoards(boards, hasJustOpened);
  const earlier = new Set(boards.map(({ id }) => id));
  for (const row of $("earlier").children) row.lastChild.ariaDisabled = !earlier.has(row.boardId);
});

onState((state) => {
  $("board-text").textContent = `${counted(state.generation, "step")} old`;
  $("undo").ariaDisabled = !state.undo || Boolean(state.showing);
  $("undo").textContent = state.undo ? `Undo ${UNDOES[state.undo]}` : "Nothing to undo";
});

$("undo").onclick = unlessIdle(undo);
$("reseed").onclick = () => replaceBoard("A fresh board.", "POST", "reseed");
$("download").onclick = () => download("board.rle", "pi-life.rle");
$("load").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) await replaceBoard("Your board is up.", "PUT", `board.rle?${new URLSearchParams({ file: file.name })}`, file);
  target.value = "";
};
