// The secret in the link. A new one is tried first, and one that works is remembered.

const KEY = "pi-life token";
let offered = "";

export const token = () => offered || remembered(KEY);

export const offer = (text) => (offered = text);

// The address keeps the token too, since a browser may forget it, and an icon shares no storage.
export function accepted() {
  remember(KEY, token());
  history.replaceState(null, "", `#${token()}`);
}

// Says whether there is another one to try.
export function refused() {
  const hasAnother = Boolean(offered && remembered(KEY) && offered !== remembered(KEY));
  offered = "";
  return hasAnother;
}

export function remember(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch {} // some browsers keep nothing
}

export function remembered(key) {
  try {
    return localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}
