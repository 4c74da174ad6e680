// A latitude and a longitude, as people write them and maps give them.

const AXES = {
  latitude: { most: 90, plus: "N", minus: "S" },
  longitude: { most: 180, plus: "E", minus: "W" },
};
const NUMBER = String.raw`\d+(?:[.,]\d+)?`;
const DEGREES = new RegExp(
  String.raw`^(?<before>[NSEW+-])?\s*(?<degrees>${NUMBER})\s*` +
    String.raw`(?:[°º]\s*(?:(?<minutes>${NUMBER})\s*['′’]\s*(?:(?<seconds>${NUMBER})\s*(?:["″”]|'')\s*)?)?)?(?<after>[NSEW])?$`,
);

const rounded = (degrees) => Number(degrees.toFixed(4));

// Undefined if it does not fit that axis.
function degreesOf(parts, { most, plus, minus }) {
  const sign = parts.before ?? parts.after ?? "+";
  const number = (part = "0") => Number(part.replace(",", "."));
  const degrees = rounded(number(parts.degrees) + number(parts.minutes) / 60 + number(parts.seconds) / 3600);
  if (degrees > most || (parts.before && parts.after) || ![plus, minus, "+", "-"].includes(sign)) return undefined;
  return [minus, "-"].includes(sign) ? -degrees : degrees;
}

// Tries each gap as the one between the two. Throws an Error that says what is wrong.
export function placeIn(typed) {
  const text = typed.toUpperCase().replaceAll("−", "-").replace(/[()[\]]/g, "").trim();
  const gaps = /^-?\d+,\d+$/.test(text) ? [] : text.matchAll(/[\s,;/]+/g); // "52,5" is one number
  let advice = "Give its latitude and longitude, like 48.85 N, 2.35 E.";
  for (const gap of gaps) {
    const halves = [text.slice(0, gap.index), text.slice(gap.index + gap[0].length)];
    const [first, second] = halves.map((half) => half.match(DEGREES)?.groups);
    if (!first || !second) continue;
    const [latitude, longitude] = [degreesOf(first, AXES.latitude), degreesOf(second, AXES.longitude)];
    if (latitude !== undefined && longitude !== undefined) return { latitude, longitude };
    advice = "Latitude comes first, from 90 S to 90 N. Are the two swapped?";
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
