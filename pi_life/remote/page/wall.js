// What the page knows of the wall, and who to tell when that changes.

export const wall = {
  state: null, // as the API gives it
  connection: "connecting", // or "live", "lost" or "locked". Only the stream decides that.
  pane: "light", // the id of the one in view
};

// Changes when the board is replaced, or an undo would take back something else.
export const boardKey = () => [wall.state.undo, wall.state.latest_earlier, wall.state.showing].join();

const listeners = [];

export const onUpdate = (listener) => listeners.push(listener);

export const onState = (listener) => onUpdate(() => wall.state && listener(wall.state));

export function update(news = {}) {
  Object.assign(wall, news);
  for (const listener of listeners) listener();
}

// Calls `load(hasJustOpened)` when one of the panes opens and, while it is open, when `keyOf` the state changes.
export function whileOpen(panes, keyOf, load) {
  let loadedFor;
  onState((state) => {
    const before = loadedFor;
    loadedFor = panes.includes(wall.pane) && wall.connection === "live" ? JSON.stringify(keyOf(state)) : undefined;
    if (loadedFor !== undefined && loadedFor !== before) load(before === undefined);
  });
}
