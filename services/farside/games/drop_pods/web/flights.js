// What pointing at a cell means: the steered tug's offers, sorted by where they lead.

import { matching, offered } from "/v1/board.js";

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

function words({ view, players }, move) {
  if (move.kind === "deliver") return "Deliver: fly home and open";
  const place = cellName(view, destination(view, move));
  if (move.kind === "fly") return `Fly to ${place}`;
  const { pod } = podsOnMap(view).find((each) => each.pod.number === move.pod);
  return `${move.kind === "hook" ? "Hook" : "Steal"} pod ${pod.number} at ${place}, loaded by ${players[pod.colour].name}`;
}

/** The steered tug's hooks, thefts and delivery at a cell, and its plain flight there, each as {move, label}. */
export function movesAt(table, cell) {
  const [tug, labelled] = [steeredTug(table), (move) => ({ move, label: words(table, move) })];
  if (!tug) return { deeds: [], flights: [] };
  const deeds = matching(table.offers, { tug }).filter((move) => move.kind !== "fly" && destination(table.view, move) === cell);
  const flight = offered(table.offers, { kind: "fly", tug, cell });
  return { deeds: deeds.map(labelled), flights: flight ? [labelled(flight)] : [] };
}
