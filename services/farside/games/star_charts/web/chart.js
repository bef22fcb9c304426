// Reading the view: where hexes are, who has charted them, and what the viewer knows of them.

import { effectOf, MARKERS } from "./markers.js";

const widthOf = (view) => Math.sqrt(view.charted.length);
export const axial = (view, cell) => [cell % widthOf(view), Math.floor(cell / widthOf(view))];
export const cellsOf = (view) => [...view.charted].flatMap((digit, cell) => (digit === "-" ? [] : [cell]));

export function distance(view, from, to) {
  const [[q, r], [s, t]] = [axial(view, from), axial(view, to)];
  return Math.max(Math.abs(q - s), Math.abs(r - t), Math.abs(q + r - s - t));
}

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

/** What is in a hex, and what it does. `hex` is its survey. */
export function inWords(table, cell, hex) {
  const { view, players, seat: viewer, you } = table;
  const name = (seat) => (seat === you ? "you" : players[seat].name);
  const whose = (seat) => (seat === you ? "Your" : `${players[seat].name}'s`);
  const names = hex.charters.map(name).join(", ");
  const fleet = ({ scouts }, seat) => {
    const here = scouts.filter((scout) => scout.cell === cell);
    const listed = here.map(({ number, cargo }) => `${number}${cargo ? ` (towing ${MARKERS[cargo].title})` : ""}`);
    const foe = viewer !== null && seat !== viewer && hex.home < 0 && hex.charted && !hex.terrain.includes("c");
    return here.length && `${whose(seat)} scout${here.length > 1 ? "s" : ""} ${listed.join(", ")}${foe ? ": ending a turn here starts a fight" : ""}.`;
  };
  const terrain = (marker) =>
    marker === "p" && hex.claimant >= 0
      ? view.empires[hex.claimant].scored_planets === null
        ? `Planet: 3 points to ${name(hex.claimant)}, until a rival ends a move here.`
        : `Planet: already scored by ${name(hex.claimant)}. A rival who ends a move here scores it too.`
      : `${MARKERS[marker].title}: ${effectOf(table, marker)}`;
  const parts = [
    hex.home >= 0 && `${whose(hex.home)} home world, ${hex.home === viewer ? "where cargo scores" : "closed to rivals"}.`,
    ...new Set(hex.terrain.map(terrain)),
    hex.secondMarker && `Charted for ${names} alone: ${hex.charted || viewer === null ? "the next explorer flips" : "explore it to flip"} a second marker.`,
    !hex.secondMarker && !hex.charted && !hex.faceDown && "Uncharted: a scout next to it may enter, and flips its marker.",
    !hex.secondMarker && names && `Charted by ${names}.`,
    hex.faceDown && `Face down: ${MARKERS[hex.faceDown].title}.`,
    hex.spent && `${MARKERS[hex.spent].title} strikes each player's first visit.`,
    ...view.empires.map(fleet),
  ];
  return parts.filter(Boolean).join(" ") || "Charted, and empty.";
}

/** Whether one of the seat's scouts shares a hex with an enemy, outside the Galactic Capital. */
export function fightAwaits({ view, seat }) {
  const hasRival = (cell) => view.empires.some(({ scouts }, each) => each !== seat && scouts.some((scout) => scout.cell === cell));
  return view.empires[seat].scouts.some(({ cell }) => !view.terrain[cell].includes("c") && (view.terrain[cell].includes("d") || hasRival(cell)));
}

/** The scouts that can still fly or look. */
export const readyScouts = (offers) => [
  ...new Set(offers.filter(({ kind }) => kind === "fly" || kind === "look").map(({ scout }) => scout)),
];

/** The scout that the map gives orders to: the one picked, the one that has just looked, or the first that can move. */
export function steered({ view, offers, draft }) {
  const ready = readyScouts(offers);
  return draft.scout ?? ready.find((number) => number === view.looked.at(-1)) ?? ready[0];
}
