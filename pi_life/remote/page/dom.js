// Builds elements. Text is never parsed as HTML.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (className, onclick, ...children) => make("button", { type: "button", className, onclick }, ...children);

export const rowButton = (text, row, onclick) => Object.assign(button("small", onclick, text), { ariaLabel: `${text}: ${row}` });

export const aside = (text) => make("span", { className: "aside" }, text);

// Returns a labelled radio button. If `name` is a setting's, picking it changes that setting.
export function choice(name, value, ...children) {
  return make("label", { className: "choice" }, make("input", { type: "radio", name, value }), make("span", {}, ...children));
}

// Sets the text only if it differs, so that a screen reader does not repeat it.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Rebuilds the children only when the items change, so that the focus stays where it is.
export function fill(parent, items, elementFor) {
  const key = JSON.stringify(items);
  if (parent.filledWith === key) return;
  parent.filledWith = key;
  parent.replaceChildren(...items.map(elementFor));
}

// Returns a small SVG drawn from rows such as ".O.". Each cell is a line of no length, so CSS gives it its shape.
export function preview(rows, marginCells = 0) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const [width, height] = [rows?.[0].length ?? 0, rows?.length ?? 0];
  const side = Math.max(7, width, height) + 2 * marginCells;
  const cells = rows?.flatMap((row, y) => [...row.matchAll("O")].map(({ index }) => `M${index + 0.5} ${y + 0.5}h0`));
  path.setAttribute("d", cells?.join("") ?? "");
  svg.setAttribute("viewBox", `${(width - side) / 2} ${(height - side) / 2} ${side} ${side}`);
  svg.classList.add("preview");
  svg.ariaHidden = true;
  svg.append(path);
  return svg;
}
