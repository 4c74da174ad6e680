// Shows the rare objects that are here or forecast, the diary, and the field guide.

import { call } from "./api.js";
import { $, aside, button, fill, make, preview, rowButton } from "./dom.js";
import { tell } from "./notice.js";
import { watchAlone } from "./patterns.js";
import { mark } from "./picture.js";
import { remember, remembered } from "./token.js";
import { onState, wall, whileOpen } from "./wall.js";
import { LIFE, capital, counted, day, dayAndTime, kindTitle } from "./words.js";

const SEEN_KEY = "pi-life latest sighting";
const UNFOLDED_ENTRIES = 3;
const THREE_DOTS = ["O.O.O"];
const PICTURE_OF_PHASE = {
  wild: [".OO", "OO.", ".O."],
  thinning: ["O....", ".....", "...O.", ".....", ".O..."],
  bloom: ["..O..", ".O.O.", "O.O.O", ".O.O.", "..O.."],
};

// ---- Now ----

// Returns a lead-in, a title, a line and a picture.
function news(state) {
  const [first, next] = state.words.news;
  if (first) return [first.when, first.title, next ? `${first.text} ${next.line}` : first.text, first.picture];
  if (state.showing) return ["Just now", "A pattern alone", state.words.phase_text, THREE_DOTS];
  if (state.rule_code !== LIFE) return ["No forecast", "Another rule", "There are sightings only under Life. Choose it in More, Rules.", THREE_DOTS];
  if (!state.gardener) return ["No forecast", "The gardener is off", "Rare things seldom come without it. Turn it on in More, Rules.", THREE_DOTS];
  return ["Just now", state.words.phase_title, state.words.phase_text, PICTURE_OF_PHASE[state.phase]];
}

onState((state) => {
  const isOpen = wall.pane === "sightings";
  const [when, title, text, picture] = news(state);
  $("now-when").textContent = when;
  $("now-title").textContent = title;
  $("now-text").textContent = text;
  fill($("now-picture"), [picture], (rows) => preview(rows));
  mark("coming", isOpen && state.forecast);
  mark("here", ...(isOpen ? state.here : []));
  if (!isOpen) newSinceId = seenId;
  $("sightings-tab").classList.toggle("has-news", !isOpen && Boolean(state.latest_sighting) && state.latest_sighting !== seenId);
});

// ---- The diary ----

let seenId = remembered(SEEN_KEY);
let newSinceId = seenId; // it stays the same while the pane is open

function diaryEntry(entry, isNew) {
  const title = make("p", {}, kindTitle(entry), " ", isNew ? make("span", { className: "new" }, "new") : "");
  const facts = aside(`${capital(dayAndTime(entry.time))}${entry.first ? " · the first here" : ""}`);
  const again = rowButton("Watch again", `${kindTitle(entry)}, ${dayAndTime(entry.time)}`, () => watchAlone({ query: { sighting: entry.id } }));
  return make("li", { className: "rare" }, preview(entry.picture), make("div", {}, title, facts), again);
}

whileOpen(["sightings"], (state) => state.latest_sighting, async () => {
  const { diary } = (await call("GET", "diary")) ?? {};
  if (!diary) return;
  const seenAt = diary.findIndex(({ id }) => id === newSinceId);
  const newOnes = seenAt < 0 ? diary.length : seenAt;
  const rows = diary.map((entry, index) => diaryEntry(entry, index < newOnes));
  $("diary").replaceChildren(...rows.slice(0, UNFOLDED_ENTRIES));
  $("older-diary").replaceChildren(...rows.slice(UNFOLDED_ENTRIES));
  $("older").hidden = rows.length <= UNFOLDED_ENTRIES;
  $("diary-text").textContent = newOnes ? `${newOnes} new since your last visit` : "";
  remember(SEEN_KEY, (seenId = diary[0]?.id ?? ""));
});

// ---- The guide ----

function guideTile(kind) {
  const { count = 0, stamped, first, last } = kind;
  const unseen = stamped ? "added by hand" : "not seen yet";
  const tally = [unseen, "seen once", "seen twice"][count] ?? `seen ${counted(count, "time")}`;
  const dates = count ? `: first ${day(first)}, last ${day(last)}` : "";
  const describe = () => tell(`${kindTitle(kind)}. It ${kind.does}. ${capital(tally)}${dates}.`);
  const look = kind.rare ? "rare" : "";
  return button(count ? look : "unseen", describe, preview(kind.picture), kindTitle(kind), aside(tally));
}

// Reload on a new sighting, not on every count, since the tiles change places as their counts grow.
whileOpen(["sightings"], (state) => state.latest_sighting, async () => {
  const { guide, to_find: toFind } = (await call("GET", "guide")) ?? {};
  if (!guide) return;
  const unlisted = toFind.filter(({ apgcode }) => !guide.some((kind) => kind.apgcode === apgcode));
  fill($("guide"), [...guide, ...unlisted], guideTile);
  $("guide-text").textContent = `${guide.filter(({ count }) => count).length} found, ${toFind.length} to find`;
});
