// Which galaxy and layer are on show, and the bar that switches between them.
// A choice is stamped with a count of probes, so that the next probe can bring its own cell into view.

import { badge, html, look, nothing, piece, who } from "/v1/board.js";
import { cellsOf, count, layerOf, REPORTS } from "./cells.js";
import { thumbnail } from "./maps.js";

const probesAt = (view, seat) => [...view.probes[seat]].filter((mark) => mark in REPORTS).length;
const isHunting = ({ view, seat, offers, waitingFor }) =>
  seat !== null &&
  !view.out?.includes(seat) &&
  (offers.length > 0 || view.phase === "probing") &&
  waitingFor.length > 0;

/** For whoever only looks on: the scan that has just been made, unless a probe has followed it. */
function watchedScan(table) {
  const last = table.events.findLast(({ kind }) => kind === "charted" || kind === "probed");
  return last?.kind === "charted" && !isHunting(table) ? last : null;
}

/** Changes with whatever should bring another galaxy into view. */
function stamp(table) {
  const { view, seat, draft } = table;
  const { held, bodies } = view.secrets[seat] ?? {};
  return `${view.phase} ${view.probe_count} ${held?.name} ${bodies?.length} ${draft.line} ${watchedScan(table)?.target}`;
}

function shownGalaxy(table) {
  const { view, seat, settings, events } = table;
  if (settings.stamp === stamp(table)) return settings.galaxy;
  if (view.phase === "spending" || view.secrets[seat]?.held) return seat ?? 0;
  if (!isHunting(table)) return watchedScan(table)?.target ?? view.last_probe?.[0] ?? 0;
  const rivals = [...view.probes.keys()].filter((each) => each !== seat && !view.out?.includes(each));
  const aimed = events.findLast((event) => event.kind === "scanned" && event.seat === seat)?.target;
  return [aimed, settings.rival, ...rivals].find((each) => rivals.includes(each));
}

function shownLayer(table, seat) {
  const { view, settings } = table;
  const { layer, probes } = settings[`layer${seat}`] ?? {};
  if (probes === probesAt(view, seat)) return layer;
  const scan = watchedScan(table);
  const scanned = scan?.target === seat ? [...scan.occupied, ...scan.empty][0] : null;
  const latest = layerOf(view, scanned ?? view.last_cells[seat] ?? 0);
  if (seat === table.seat || !isHunting(table)) return latest;
  const isOpen = (each) => each !== undefined && cellsOf(view, each).some((cell) => view.probes[seat][cell] === ".");
  return [layer, latest, ...count(view.depth)].find(isOpen) ?? latest;
}

/** For each galaxy, `{seat, layer, isTrue, isMain}`. */
export function onShow(table) {
  const { view, settings } = table;
  const main = shownGalaxy(table);
  return view.probes.map((_, seat) => ({
    seat,
    layer: shownLayer(table, seat),
    isTrue: Boolean(view.secrets[seat]) && !(seat === main && settings.reported && settings.stamp === stamp(table)),
    isMain: seat === main,
  }));
}

export const galaxyName = (table, seat) =>
  seat === table.you ? "your galaxy" : `${table.players[seat].name}'s galaxy`;

/** Brings a galaxy into view. For one that is there already and is known, it turns to the other record. */
export function lookAt(table, { seat, isTrue, isMain }, isLive = true) {
  const flips = isMain && Boolean(table.view.secrets[seat]);
  const rival = seat === table.seat ? {} : { rival: seat };
  const label = `Show ${galaxyName(table, seat)}${flips ? (isTrue ? " as reported" : " as it is") : ""}`;
  const choice = { galaxy: seat, reported: flips && isTrue, stamp: stamp(table), ...rival };
  return look(isLive && choice, isLive ? label : null, { pressed: isMain });
}

export const owner = (table, seat) =>
  seat === table.you ? html`<span class="who">${badge(seat)}<span class="you">You</span></span>` : who(table, seat);

export function standing({ view }, { seat, isTrue }) {
  if (view.out?.includes(seat)) return "out";
  if (view.secrets[seat]) return isTrue ? "true galaxy" : "as reported";
  if (view.phase === "spending") return view.spending.includes(seat) ? "shopping" : "ready";
  return `${view.fallen[seat].length} fallen`;
}

export function tabs(table, galaxies) {
  const { view } = table;
  const main = galaxies.find(({ isMain }) => isMain);
  const tab = (galaxy) => html`<button class="tab" ${lookAt(table, galaxy)} ${piece(`tab-${galaxy.seat}`)}>
    ${thumbnail(view, galaxy)}<span class="words">${owner(table, galaxy.seat)}<small>${standing(table, galaxy)}</small></span>
  </button>`;
  const layerTab = (layer) => {
    const choice = { [`layer${main.seat}`]: { layer, probes: probesAt(view, main.seat) } };
    const options = { pressed: layer === main.layer, about: "The layers lie one above another." };
    return html`<button class="layer" ${look(choice, `Layer ${layer + 1}`, options)}>
      ${thumbnail(view, { ...main, layer })}<b>${layer + 1}</b>
    </button>`;
  };
  return html`<div class="tab-row ${galaxies.length + view.depth > 4 ? "crowded" : ""}">
    ${galaxies.map(tab)}${view.depth > 1 ? html`<span class="layers">${count(view.depth).map(layerTab)}</span>` : nothing}
  </div>`;
}
