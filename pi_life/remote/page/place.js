// Reads and formats a latitude and a longitude, as people write them and maps give them.

const AXES = {
  latitude: { most: 90, plus: "N", minus: "S" },
  longitude: { most: 180, plus: "E", minus: "W" },
};
const NUMBER = String.raw`\d+(?:[.,]\d+)?`;
const DEGREES = new RegExp(
  String.raw`^(?<before>[NSEW+-])?\s*(?<degrees>${NUMBER})\s*(?<mark>[°º])?\s*` +
    String.raw`(?:(?<minutes>\b${NUMBER})\s*['′’]?\s*(?:(?<seconds>\b${NUMBER})\s*(?:["″”]|'')?\s*)?)?(?<after>[NSEW])?$`,
);
const SWAPPED = "The latitude comes first, from 90 S to 90 N. Are the two swapped?";

const rounded = (degrees) => Number(degrees.toFixed(4));

// Returns a coordinate in signed degrees, or throws an Error that says why it does not fit the axis.
function degreesOf({ before, after, ...parts }, axis) {
  const { most, plus, minus } = AXES[axis];
  const [degrees, minutes, seconds] = [parts.degrees, parts.minutes, parts.seconds].map((part = "0") => Number(part.replace(",", ".")));
  const [sign, size] = [before ?? after ?? "+", rounded(degrees + minutes / 60 + seconds / 3600)];
  if (minutes >= 60 || seconds >= 60) throw new Error("Minutes and seconds go up to 59.");
  if (size > most || ![plus, minus, "+", "-"].includes(sign)) throw new Error(axis === "latitude" ? SWAPPED : "The longitude goes from 180 W to 180 E.");
  return [minus, "-"].includes(sign) ? -size : size;
}

// Without a degree sign or a letter, minutes could as well be the start of the longitude.
const isClear = (half) => half && !(half.before && half.after) && (!half.minutes || half.mark || /[NSEW]/.test(half.before ?? half.after ?? ""));

// Returns the latitude and longitude in the text, trying a split at each gap, or throws an Error that says what is wrong.
export function placeIn(typed) {
  const text = typed.toUpperCase().replaceAll("−", "-").replace(/[()[\]]/g, "").trim();
  const gaps = /^-?\d+,\d+$/.test(text) ? [] : text.matchAll(/[\s,;/]+/g); // "52,5" is one number
  let advice = "Give its latitude and longitude, like 48.85 N, 2.35 E.";
  for (const gap of gaps) {
    const [first, second] = [text.slice(0, gap.index), text.slice(gap.index + gap[0].length)].map((half) => half.match(DEGREES)?.groups);
    try {
      if (isClear(first) && isClear(second)) return { latitude: degreesOf(first, "latitude"), longitude: degreesOf(second, "longitude") };
    } catch (error) {
      advice = error.message;
    }
  }
  throw new Error(`“${typed}” is not a place. ${advice}`);
}

export function placeText(place) {
  const halves = Object.entries(AXES).map(([axis, { plus, minus }]) => `${rounded(Math.abs(place[axis]))} ${place[axis] < 0 ? minus : plus}`);
  return halves.join(", ");
}

// Time zones stray from the sun by up to about three hours.
export function isFarFromZone(longitude, utcOffsetHours) {
  const degreesApart = Math.abs(longitude - 15 * utcOffsetHours) % 360;
  return Math.min(degreesApart, 360 - degreesApart) > 45;
}
