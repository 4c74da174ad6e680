// Building elements. Text is only ever set as text.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (text, onclick) => make("button", { type: "button", onclick }, text);

export const aside = (text) => make("p", { className: "aside" }, text);

// Leaves the children alone while the items are the same, so that focus stays where it is.
export function fill(parent, items, elementFor) {
  const key = JSON.stringify(items);
  if (parent.filledWith === key) return;
  parent.filledWith = key;
  parent.replaceChildren(...items.map(elementFor));
}

// A small picture, from rows such as ".O.".
export function preview(rows) {
  const side = 112;
  const canvas = make("canvas", { className: "preview", width: side, height: side, ariaHidden: true });
  if (!rows) return canvas;
  const cell = Math.min(16, side / Math.max(rows.length, rows[0].length));
  const [left, top] = [rows[0].length, rows.length].map((cells) => (side - cells * cell) / 2);
  const context = canvas.getContext("2d");
  context.fillStyle = "#c6d4e6";
  rows.forEach((row, y) => {
    for (const { index: x } of row.matchAll("O")) {
      context.beginPath();
      context.arc(left + (x + 0.5) * cell, top + (y + 0.5) * cell, 0.44 * cell, 0, 2 * Math.PI);
      context.fill();
    }
  });
  return canvas;
}
