// Arrow keys move between a board's targets by where they are on the screen.

export const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

export const MOVES = ':is([data-target="play"], [data-target="step"])';

/** Where the keyboard starts on a new question: at what is urged, or else on the map, or else in the dock. */
export function firstChoice(board, from, inDock = false) {
  const [x, y] = centreOf(from);
  const distance = (each) => Math.hypot(...centreOf(each).map((at, axis) => at - [x, y][axis]));
  const map = inDock ? [] : [".map-pane *"];
  for (const where of ['[data-pointed="next"]', ".primary", ...map, ".region-controls *", ".table-dock *", "*"]) {
    const found = [...board.querySelectorAll(where + MOVES)].filter((each) => each.getClientRects().length);
    // On a map, it goes on from where it was.
    if (from.closest(".map-content")) found.sort((a, b) => distance(a) - distance(b));
    if (found.length) return found[0];
  }
}

/** The element that a key leads to from `from`, if any, among those that match `selector`. */
export function neighbour(board, from, key, selector) {
  if (!(key in DIRECTIONS)) return null;
  const shown = [...board.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
  if (!from.matches("[data-target], [data-explains]")) return shown[0];
  const [[dx, dy], [x, y]] = [DIRECTIONS[key], centreOf(from)];
  let [best, least] = [null, Infinity];
  for (const target of shown) {
    const [tx, ty] = centreOf(target);
    const ahead = (tx - x) * dx + (ty - y) * dy;
    const cost = ahead + 3 * Math.abs((tx - x) * dy + (ty - y) * dx);
    if (ahead > 1 && cost < least) [best, least] = [target, cost];
  }
  return best;
}
