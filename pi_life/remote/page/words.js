// Puts the wall's numbers and codes into everyday words.

const DAY_SECONDS = 86400;
const UNNAMED = { xs: "Unnamed still shape", xp: "Unnamed pulsing shape", xq: "Unnamed spaceship" };

export const CHANGES = { stamp: "last addition", reseed: "fresh start", rule: "change of rule", load: "loaded file", restore: "restore" };
export const LIFE = "B3/S23";
export const RULES = {
  life: { code: LIFE, title: "Life", line: "Conway's own, and the only one with sightings." },
  highlife: { code: "B36/S23", title: "HighLife", line: "Much like Life, with shapes that copy themselves." },
  daynight: { code: "B3678/S34678", title: "Day and night", line: "Islands of light and dark that drift and melt." },
  seeds: { code: "B2/S", title: "Seeds", line: "Every cell lives for one step. A restless fizz." },
  maze: { code: "B3/S12345", title: "Maze", line: "Corridors grow until they fill the wall." },
};

export const ruleTitle = (rule) => (RULES[rule] ?? Object.values(RULES).find(({ code }) => code === rule))?.title ?? `the rule ${rule}`;

export const capital = (text) => text.replace(/^./, (letter) => letter.toUpperCase());

export const counted = (number, thing) => `${number.toLocaleString()} ${thing}${number === 1 ? "" : "s"}`;

// Returns a title for a pattern's name or apgcode. A single hyphen stays, as in R-pentomino; several become spaces.
export function patternTitle(name) {
  if (/^x[spq]\d+_/.test(name)) return UNNAMED[name.slice(0, 2)];
  return capital(/-.+-/.test(name) ? name.replaceAll("-", " ") : name);
}

export const kindTitle = ({ name, apgcode }) => patternTitle(name ?? apgcode);

// Returns "today", "yesterday", a weekday or a date.
export function day(date) {
  const midnight = (time) => new Date(time).setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(Date.now()) - midnight(date)) / 1000 / DAY_SECONDS);
  const style = daysAgo > 0 && daysAgo < 7 ? { weekday: "long" } : { dateStyle: "medium" };
  return ["today", "yesterday"][daysAgo] ?? new Date(date).toLocaleDateString(undefined, style);
}

export const dayAndTime = (date) => `${day(date)}, ${new Date(date).toLocaleTimeString(undefined, { timeStyle: "short" })}`;
