// Keeps the secret token from the link. A new one is tried first, and one that works is remembered.

const KEY = "pi-life token";
let offered = "";

export const token = () => offered || remembered(KEY);

export const offer = (text) => (offered = text);

// Saves the token, in the address too: a browser may forget it, and a home-screen icon has separate storage.
export function accepted() {
  remember(KEY, token());
  history.replaceState(null, "", `#${token()}`);
}

// Drops a token that the wall has refused, and returns whether there is another to try.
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
