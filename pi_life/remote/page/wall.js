// Holds what the page knows of the wall, and calls listeners when that changes.

export const wall = {
  state: null, // as the API gives it
  connection: "connecting", // or "live", "lost" or "locked". Only the stream decides that.
  pane: "light", // the id of the one in view
  visit: 0, // counts the times that the page has come back into view
  clockOffsetMs: 0, // the wall's clock less this page's
};

// Returns a key that changes when the board is replaced, or an undo would take back something else.
export const boardKey = () => [wall.state.undo, wall.state.latest_earlier, wall.state.showing].join();

const listeners = [];

export const onUpdate = (listener) => listeners.push(listener);

export const onState = (listener) => onUpdate(() => wall.state && listener(wall.state));

export function update(news = {}) {
  Object.assign(wall, news);
  for (const listener of listeners) listener();
}

// Calls `load` when one of the panes comes into view and, while it is open, when the day or `keyOf` the state changes.
export function whileOpen(panes, keyOf, load) {
  let loadedFor;
  onState((state) => {
    const [before, isOpen] = [loadedFor, panes.includes(wall.pane) && wall.connection === "live"];
    loadedFor = isOpen && JSON.stringify([keyOf(state), wall.visit, new Date().getDate()]);
    if (loadedFor && loadedFor !== before) load();
  });
}
