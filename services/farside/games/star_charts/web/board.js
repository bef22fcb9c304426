// Star Charts' board: the chart as the map, the scouts and their orders in the dock, and the empires and a key.

import { counted, explain, html, nothing, piece, regions, svg, who } from "/v1/board.js";
import { steered } from "./chart.js";
import { faceDownArt, map, secondMarkerArt } from "./map.js";
import { effectOf, icon, MARKERS, POINTS } from "./markers.js";
import { moments } from "./moments.js";
import { controls, prompt, roster } from "./orders.js";

const PICKED_HEX_PX = 42;
const CHARTS = {
  "second-marker": "A hex in deep space is charted for its first explorer alone, and gets a second marker.",
  shared: "Whatever is explored is charted for all.",
  private: "You see only what you have charted. Zoom in to see who has been where.",
};

const prizes = ({ planets, scored_planets, delivered, machines }) => [..."p".repeat(scored_planets ?? planets.length), ...delivered, ..."d".repeat(machines)];
const points = (empire) => prizes(empire).reduce((sum, marker) => sum + POINTS[marker], 0);

function seatLine({ view }, seat) {
  const empire = view.empires[seat];
  const words = `${counted(points(empire), "point")}, and ${counted(empire.credits, "credit")} to spend. Each round brings 1, and 1 a planet.`;
  return html`<span class="tally" role="img" aria-label=${words} ${explain(words)}>
    <b class="points" ${piece(`points-${seat}`, { face: points(empire) })}>★${points(empire)}</b>${empire.credits}¢
  </span>`;
}

function holdings(table, empire, seat) {
  const tally = (marker) => {
    const count = prizes(empire).filter((each) => each === marker).length;
    return count ? html`<span class="haul" ${explain(`${MARKERS[marker].title}: ${POINTS[marker]} points each.`)}>${icon(marker)}${count}</span>` : nothing;
  };
  return html`<li>
    <div class="owner">${who(table, seat)}<small class="muted">${counted(empire.scouts.length, "scout")}${empire.technology ? ", technology" : ""}</small></div>
    ${Object.keys(POINTS).map(tally)}
  </li>`;
}

function key(table) {
  const [{ options }, seat] = [table.view, table.seat];
  const unused = `${options.replicators ? "" : "crxf"}${options.warp_points ? "" : "12"}${options.doomsday ? "" : "d"}`;
  const line = (art, title, does) =>
    html`<li><svg class="marker" viewBox="-15 -15 30 30" aria-hidden="true">${art}</svg><span><b>${title}</b> ${does}</span></li>`;
  return html`<h2>Key</h2><p class="muted"><small>${CHARTS[options.charts]}</small></p><ul class="key">
    ${line(faceDownArt(null), "Uncharted", "A dark hex. It can only be a scout's first step, and the scout stops and flips its marker.")}
    ${options.charts === "second-marker" ? line(svg`<g transform="scale(0.52)">${secondMarkerArt(seat ?? 0)}</g>`, "Second marker", "Only the player of that colour has charted the hex. The next explorer flips it.") : nothing}
    ${[..."pmwanbs!l12dcrxf"].map((marker) => (unused.includes(marker) ? nothing : line(MARKERS[marker].art, MARKERS[marker].title, effectOf(table, marker))))}
  </ul>`;
}

/** The map follows the play once it is zoomed in. Picking a scout zooms in far enough for a finger. */
function focus(table) {
  const { view, draft, seat, events } = table;
  const scout = view.empires[seat]?.scouts.find(({ number }) => number === steered(table));
  const cell = (view.astray ?? view.ballot)?.cell ?? view.looking_at ?? scout?.cell ?? events.findLast((event) => event.at)?.cell;
  return cell === undefined ? null : { at: `hex-${cell}`, size: draft.scout ? PICKED_HEX_PX : 0 };
}

/** A hint comes with no draft, so its scout is shown as picked. */
function withScout(table) {
  const { kind, scout } = table.preview ?? {};
  const isPicked = Object.keys(table.draft).length || !scout || (kind !== "look" && scout === steered(table));
  return isPicked ? table : { ...table, draft: { scout, looking: kind === "look" } };
}

export default function board(given) {
  const table = withScout(given);
  const { view, seat } = table;
  return regions({
    goal: "Claim planets and tow cargo home, for points.",
    // A seat's chip has no room for credits at a full table with clocks.
    status: `Round ${view.round} of ${view.options.rounds}${seat === null ? "" : ` · ${view.empires[seat].credits}¢`}`,
    prompt: prompt(table),
    map: map(table),
    focus: focus(table),
    hand: seat === null ? nothing : roster(table),
    controls: seat === null ? nothing : controls(table),
    seat: (each) => seatLine(table, each),
    details: html`<ul class="empires">${view.empires.map((empire, each) => holdings(table, empire, each))}</ul>${key(table)}`,
    moments: moments(table),
    // The map shows it, and the line would crowd out what was found.
    news: (line) => (line.includes(" is charted for ") ? null : line),
  });
}
