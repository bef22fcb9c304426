// Where a cell lies, what it is called, and what a viewer knows of it.

export const REPORTS = { x: "struck", n: "near", o: "miss" };
export const CHARTS = { "+": "occupied", "-": "empty" };

const MEANINGS = {
  x: "Reported as a hit.",
  n: "Reported as a near miss: a body is close by.",
  o: "Reported as a miss.",
  "+": "Charted as occupied, and not yet probed.",
  "-": "Charted as empty. It can still be probed.",
  "#": "A hole, where nothing can be placed or probed.",
  ".": "No report yet.",
};

export const count = (length, first = 0) => Array.from({ length }, (_, index) => first + index);
export const column = (x) => String.fromCharCode(65 + x);
export const cellName = ({ width }, cell) => column(cell % width) + (Math.floor(cell / width) + 1);
export const layerOf = ({ width, height }, cell) => Math.floor(cell / (width * height));
export const pointOf = ({ width, height }, cell) => [cell % width, Math.floor(cell / width) % height];
export const cellsOf = ({ width, height, probes }, layer) =>
  count(Math.min(width * height, probes[0].length - layer * width * height), layer * width * height);

export const bodyAt = (view, seat, cell) => view.secrets[seat]?.bodies?.find(({ cells }) => cells.includes(cell));

export function reported(view, seat, cell) {
  const fall = view.fallen[seat].find(([, at]) => at === cell);
  const named = view.named?.find(([target, at]) => target === seat && at === cell);
  if (fall) return `The ${fall[0]} fell to a probe here.`;
  if (named) return `Reported as a hit on the ${named[2]}.`;
  const mark = view.probes[seat][cell];
  return MEANINGS[mark === "." ? (view.charts[seat][cell] ?? mark) : mark];
}

export function truly(view, seat, cell) {
  const { bodies = [], lied_at: lies = [] } = view.secrets[seat];
  const body = bodyAt(view, seat, cell);
  const imaged = bodies.find(({ image, fallen }) => !fallen && image?.includes(cell));
  const left = body?.cells.filter((each) => view.probes[seat][each] === ".").length;
  return [
    body && `The ${body.name}, ${left ? `with ${left} of ${body.cells.length} left` : "fallen"}.`,
    imaged && !body && `The image of the ${imaged.name}.`,
    reported(view, seat, cell),
    lies.includes(cell) && "That was a lie.",
  ]
    .filter(Boolean)
    .join(" ");
}
