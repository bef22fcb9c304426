// What pointing at a cell means: the steered tug's offers, sorted by where they lead.

import { matching } from "/v1/board.js";

export const widthOf = (view) => 2 * view.options.radius + 1;
export const cellName = (view, cell) =>
  String.fromCharCode(65 + (cell % widthOf(view))) + (Math.floor(cell / widthOf(view)) + 1);

/** Every pod on the map, as {pod, cell}, with `seat` if it is in tow. */
export const podsOnMap = (view) => [
  ...view.adrift,
  ...view.tugs.flatMap((fleet, seat) => fleet.flatMap(({ cell, pods }) => pods.map((pod) => ({ pod, cell, seat })))),
];

/** The numbers of the tugs that can still act. */
export const readyTugs = (offers) => [...new Set(offers.map((offer) => offer.tug).filter(Boolean))];

export function steeredTug({ offers, settings }) {
  const ready = readyTugs(offers);
  return ready.includes(settings.tug) ? settings.tug : ready[0];
}

export function destination(view, move) {
  if (move.kind === "deliver") return view.systems[view.turn].home;
  return move.cell ?? podsOnMap(view).find(({ pod }) => pod.number === move.pod)?.cell;
}

/** The steered tug's hooks, thefts and delivery, each as {move, cell, label}. */
export function deeds(table) {
  const [{ view, offers }, tug] = [table, steeredTug(table)];
  const described = (move) => {
    const cell = destination(view, move);
    const taking = `${move.kind === "hook" ? "Hook" : "Steal"} pod ${move.pod} at ${cellName(view, cell)}`;
    return { move, cell, label: move.kind === "deliver" ? "Deliver: fly home and open" : taking };
  };
  return tug ? matching(offers, { tug }).filter((move) => move.kind !== "fly").map(described) : [];
}
