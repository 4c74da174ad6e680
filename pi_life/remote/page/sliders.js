// Ignores a finger on a slider until it is clear that it is not scrolling the page.

import { update } from "./wall.js";

const DECIDED_AFTER_PIXELS = 8;

let touch; // { slider, x, y, means }, where it means "unknown", "slide" or "scroll"

export const isHeld = (slider) => touch?.slider === slider && touch.means !== "scroll";

export function onSlide(slider, slid) {
  slider.addEventListener("input", () => {
    if (touch?.slider !== slider || touch.means === "slide") slid();
  });
  const listen = (type, listener) => slider.addEventListener(type, listener, { passive: true });
  listen("touchstart", ({ targetTouches: [{ screenX, screenY }] }) => {
    touch = { slider, x: screenX, y: screenY, means: "unknown" };
  });
  listen("touchmove", ({ targetTouches: [{ screenX, screenY }] }) => {
    const [across, down] = [Math.abs(screenX - touch.x), Math.abs(screenY - touch.y)];
    if (touch.means === "unknown" && Math.max(across, down) > DECIDED_AFTER_PIXELS) {
      touch.means = across > down ? "slide" : "scroll";
      update();
    }
  });
  listen("pointercancel", () => {
    if (touch?.means === "unknown") touch.means = "scroll";
  });
  for (const type of ["touchend", "touchcancel"]) {
    listen(type, () => {
      if (type === "touchend" && isHeld(slider)) slid();
      touch = undefined;
      update();
    });
  }
}
