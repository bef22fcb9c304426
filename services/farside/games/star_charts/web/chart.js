// Reading the view: where hexes are, who has charted them, and what the viewer knows of them.

import { MARKERS } from "./markers.js";

const widthOf = (view) => Math.sqrt(view.charted.length);
export const axial = (view, cell) => [cell % widthOf(view), Math.floor(cell / widthOf(view))];
export const cellsOf = (view) => [...view.charted].flatMap((digit, cell) => (digit === "-" ? [] : [cell]));

export function hexName(view, cell) {
  const [column, row] = axial(view, cell);
  return `${String.fromCharCode(65 + column)}${row + 1}`;
}

export const charters = (view, cell) =>
  view.empires.flatMap((_, seat) => ((parseInt(view.charted[cell], 16) >> seat) & 1 ? [seat] : []));

const known = (marker) => (marker in MARKERS ? marker : null);

/** All that is drawn of a hex, as the viewer has charted it. */
export function survey({ view, seat, allSeeing }, cell) {
  const seats = charters(view, cell);
  const isPrivate = view.options.charts === "private";
  const home = view.home_worlds.indexOf(cell);
  const forAll = seats.length === view.empires.length;
  const charted = home >= 0 || (seat === null || allSeeing ? (isPrivate ? allSeeing && seats.length > 0 : forAll) : seats.includes(seat));
  const underneath = allSeeing ? (seats.length ? view.second : view.first) : (view.seen[seat] ?? "");
  return {
    home,
    charted,
    terrain: [...view.terrain[cell]],
    claimant: view.empires.findIndex(({ planets }) => planets.includes(cell)),
    // Whose second marker lies here, or under private charts, who has been here.
    charters: isPrivate ? (home < 0 ? seats : []) : forAll ? [] : seats,
    secondMarker: !isPrivate && seats.length > 0 && !forAll,
    faceDown: charted ? null : known(underneath[cell]),
    // On a private chart these have struck the viewer, and lie in wait for the others.
    spent: isPrivate && !forAll && "!l".includes(view.found[cell]) ? view.found[cell] : null,
  };
}

export function inWords(table, cell) {
  const { view, players } = table;
  const hex = survey(table, cell);
  const names = hex.charters.map((seat) => players[seat].name).join(", ");
  const scouts = view.empires.flatMap((empire, seat) =>
    empire.scouts.filter((scout) => scout.cell === cell).map(({ number, cargo }) =>
      `${players[seat].name}'s scout ${number}${cargo ? ` towing ${MARKERS[cargo].title}` : ""}`));
  const parts = [
    hex.home >= 0 && `${players[hex.home].name}'s home world`,
    ...hex.terrain.map((marker) => MARKERS[marker].title),
    hex.claimant >= 0 && `claimed by ${players[hex.claimant].name}`,
    !hex.charted && "uncharted",
    names && (hex.secondMarker ? `${names}'s second marker` : `charted by ${names}`),
    hex.faceDown && `face down: ${MARKERS[hex.faceDown].title}`,
    hex.spent && `${MARKERS[hex.spent].title} for a first visitor`,
    ...scouts,
  ];
  return parts.filter(Boolean).join(", ") || "empty";
}

export const readyScouts = (offers) => [
  ...new Set(offers.filter(({ kind }) => kind === "fly" || kind === "look").map(({ scout }) => scout)),
];

/** The scout that the map gives orders to: the one picked, or else the first that can move. */
export function steered({ offers, settings }) {
  const ready = readyScouts(offers);
  return ready.includes(settings.scout) ? settings.scout : ready[0];
}
