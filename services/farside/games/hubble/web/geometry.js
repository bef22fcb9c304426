// Where tiles and dots are drawn. The lattice is the one that lattice.py describes.

export const STEP = 28;
export const START = -1;
export const TILE_RADIUS = (5 * STEP) / Math.sqrt(3);

const SITES = [-2, -1, 0, 1, 2].flatMap((y) => Array.from({ length: 5 - Math.abs(y) }, (_, i) => [Math.abs(y) - 4 + 2 * i, y]));
const COMPASS = ["east", "south-east", "south-west", "west", "north-west", "north-east"];

const scaled = ([x, y], steps) => [(x * steps * STEP) / 2, (y * steps * STEP * Math.sqrt(3)) / 2];

export const placeOf = (dot) => Math.floor(dot / SITES.length);
export const siteOf = (dot) => dot % SITES.length;
export const tileLetter = (place) => String.fromCharCode(65 + place);
export const sitePoint = (site) => scaled(SITES[site], 1);
export const tileCentre = (view, place) => scaled(view.cells[place] ?? [0, 0], 5);

export function dotPoint(view, dot) {
  if (dot === START) return [0, 0];
  const [[x, y], [across, down]] = [tileCentre(view, placeOf(dot)), sitePoint(siteOf(dot))];
  return [x + across, y + down];
}

export function compass(view, from, to) {
  const [[x, y], [toX, toY]] = [dotPoint(view, from), dotPoint(view, to)];
  return COMPASS.at(Math.round(Math.atan2(toY - y, toX - x) / (Math.PI / 3)));
}

/** The middle and the size of all the tiles and the start card. */
export function extent(view) {
  const centres = [[0, 0], ...view.cells.map((_, place) => tileCentre(view, place))];
  const [xs, ys] = [0, 1].map((axis) => centres.map((centre) => centre[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { middle: [(left + right) / 2, (top + bottom) / 2], width: right - left + 5 * STEP, height: bottom - top + 2 * TILE_RADIUS };
}
