// The secret in the link. A new one is tried first, and one that works is remembered.

const KEY = "pi-life token";
let offered = location.hash.slice(1);

export const token = () => offered || remembered();

export const offer = (text) => (offered = text);

export function accepted() {
  try {
    localStorage.setItem(KEY, token());
  } catch {} // some browsers keep nothing
}

// Says whether there is another one to try.
export function refused() {
  const hasAnother = Boolean(offered && remembered() && offered !== remembered());
  offered = "";
  return hasAnother;
}

function remembered() {
  try {
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}
