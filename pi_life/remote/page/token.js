// The secret in the link. A new one is tried first, and one that works is remembered.

const KEY = "pi-life token";
let offered = "";

export const token = () => offered || remembered(KEY);

export const offer = (text) => (offered = text);

export function accepted() {
  remember(KEY, token());
  offerHomeScreen().catch(() => {}); // the served manifest stays
}

// An app on an iPhone's home screen shares no storage with Safari, so its address must hold the token.
let homeScreenToken;
async function offerHomeScreen() {
  if (homeScreenToken === token()) return;
  const manifest = await (await fetch("manifest.webmanifest")).json();
  const inFull = (path) => new URL(path, location).href;
  const icons = manifest.icons.map((icon) => ({ ...icon, src: inFull(icon.src) }));
  const own = { ...manifest, icons, scope: inFull("."), start_url: inFull(`.#${token()}`) };
  document.getElementById("manifest").href = `data:application/manifest+json,${encodeURIComponent(JSON.stringify(own))}`;
  homeScreenToken = token();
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
