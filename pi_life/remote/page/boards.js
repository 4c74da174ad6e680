// Handles all that replaces the board: a fresh start, undo, a file, and earlier boards.

import { call, download, offerUndo, request, send, undo } from "./api.js";
import { $, aside, make, rowButton } from "./dom.js";
import { onState, wall, whileOpen } from "./wall.js";
import { CHANGES, capital, counted, dayAndTime, ruleTitle } from "./words.js";

const RETRY_MS = 1500;
const DOUBLE_TAP_MS = 700;

let lastTap = { button: undefined, until: 0 };

// Ignores the second tap of a double tap, which would act on what the first has just changed.
const unlessRepeated = (button, act) => async () => {
  if (button === lastTap.button && performance.now() < lastTap.until) return;
  const tap = (lastTap = { button, until: Infinity });
  await act();
  tap.until = performance.now() + DOUBLE_TAP_MS;
};

async function replaceBoard(news, method, path, body) {
  if (await send(method, path, body)) offerUndo(`${news} The one before it is under Earlier boards.`);
}

// There may be 500 thumbnails, so each is fetched when it comes into view.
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

function earlierBoard({ id, until, shown_for: shownFor, width, height, rule, edges }) {
  const thumbnail = make("span", { className: "thumbnail" });
  const size = width === wall.state.width && height === wall.state.height ? "" : `${width} by ${height}`;
  const when = capital(dayAndTime(until));
  const facts = [`Shown for ${shownFor}`, ruleTitle(rule), edges === "dead" && "walls", size].filter(Boolean).join(" · ");
  const news = size ? `That board is ${size}, so this is a copy of the part that fits.` : "That board is back.";
  const restore = rowButton("Restore", `${when}. ${facts}`, unlessRepeated("restore", () => replaceBoard(news, "POST", `restore?id=${id}`)));
  thumbnails.observe(thumbnail);
  return make("li", { boardId: id }, thumbnail, make("div", {}, when, aside(facts)), restore);
}

whileOpen(["boards"], (state) => state.latest_earlier, async () => {
  const { boards } = (await call("GET", "boards")) ?? {};
  if (!boards) return;
  thumbnails.disconnect();
  if ($("earlier").contains(document.activeElement)) $("note").focus();
  $("earlier").replaceChildren(...boards.map(earlierBoard));
});

onState((state) => {
  $("board-text").textContent = `${counted(state.generation, "step")} old`;
  $("undo").ariaDisabled = !state.undo || Boolean(state.showing); // a disabled button would lose the focus
  $("undo").textContent = state.undo ? `Undo the ${CHANGES[state.undo]}` : "Nothing to undo";
});

$("undo").onclick = unlessRepeated("undo", () => $("undo").ariaDisabled !== "true" && undo(wall.state));
$("reseed").onclick = unlessRepeated("reseed", () => replaceBoard("This is a fresh board.", "POST", "reseed"));
$("bloom").onclick = unlessRepeated("bloom", () => replaceBoard("A bloom is opening.", "POST", "bloom"));
$("download").onclick = () => download("board.rle", "pi-life.rle");
$("load").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) await replaceBoard("Your board is up.", "PUT", `board.rle?${new URLSearchParams({ file: file.name })}`, file);
  target.value = "";
};
