// Handles the wall's time zone, its backup, and the link for another phone.

import { call, change, download, unsettled } from "./api.js";
import { $, preview } from "./dom.js";
import { onState, whileOpen } from "./wall.js";

const PHONES_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const QUIET_ZONE_CELLS = 4;

$("zone").onchange = ({ target }) => change({ time_zone: target.checked ? PHONES_ZONE : null });
onState((state) => ($("zone").checked = { ...state, ...unsettled() }.time_zone === PHONES_ZONE));

$("backup").onclick = () => download("backup", "pi-life.backup");

$("invite").onclick = async () => {
  const answer = await call("GET", `link?${new URLSearchParams({ address: new URL(".", location) })}`);
  if (!answer) return;
  $("invite-code").replaceChildren(preview(answer.picture, QUIET_ZONE_CELLS));
  $("invite-link").value = answer.link;
  $("invitation").hidden = false;
  $("invitation").scrollIntoView({ block: "start" });
};
// The link may have been replaced while the page was not connected.
whileOpen(["setup"], () => [], () => ($("invitation").hidden = true));
$("invite-link").onfocus = ({ target }) => target.select();
