// A latitude or a longitude, as people write one.

const AXES = {
  latitude: { most: 90, plus: "N", minus: "S", example: "40.7 or 40.7 N" },
  longitude: { most: 180, plus: "E", minus: "W", example: "-74.0 or 74.0 W" },
};
const NUMBER = String.raw`\d+(?:[.,]\d+)?`;
const DEGREES = new RegExp(
  String.raw`^(?<before>[NSEW+-])?\s*(?<degrees>${NUMBER})\s*` +
    String.raw`(?:°\s*(?:(?<minutes>${NUMBER})\s*['′]\s*(?:(?<seconds>${NUMBER})\s*["″]\s*)?)?)?(?<after>[NSEW])?$`,
);

// Throws an Error that says what is wrong.
export function degreesOf(text, axis) {
  const { most, plus, minus, example } = AXES[axis];
  const parts = text.trim().toUpperCase().replace("−", "-").match(DEGREES)?.groups;
  if (!parts || (parts.before && parts.after)) throw new Error(`“${text}” is not a ${axis}. Write it like ${example}.`);
  const sign = parts.before ?? parts.after ?? "+";
  const number = (part = "0") => Number(part.replace(",", "."));
  const degrees = number(parts.degrees) + number(parts.minutes) / 60 + number(parts.seconds) / 3600;
  if (degrees > most || ![plus, minus, "+", "-"].includes(sign)) {
    throw new Error(`“${text}” is not a ${axis}, which runs from ${most} ${minus} to ${most} ${plus}. Are the two swapped?`);
  }
  return [minus, "-"].includes(sign) ? -degrees : degrees;
}

// Both at once, as a map gives them: "40.71, -74.01".
export const pairIn = (text) => text.trim().match(/^([^,]*\.[^,]*),\s*([^,]+)$/)?.slice(1);

// Time zones stray from the sun by up to about three hours.
export function isFarFromZone(longitude, utcOffsetHours) {
  const degreesApart = Math.abs(longitude - 15 * utcOffsetHours) % 360;
  return Math.min(degreesApart, 360 - degreesApart) > 45;
}
