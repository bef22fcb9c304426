// The grid of planets, with their numbers, chips, canisters and ships.

import { html, nothing, offered, play, seatMark, step, svg } from "/v1/board.js";
import { canister, canisterName, known, planetName } from "./canisters.js";

export const STAGES = ["Orbit", "Atmosphere", "Surface"];
const [WIDTH, HEIGHT] = [210, 196];

function navNumber({ view }, planet, stage) {
  const holder = view.chips[planet][stage];
  const open = view.chips[planet].length === stage;
  return svg`<g class="nav ${open ? "open" : ""}" transform="translate(${42 + 63 * stage} 158)">
    <rect x="-28" y="-16" width="56" height="30" rx="15" />
    ${holder === undefined ? nothing : seatMark(holder, -13, -1, 10)}
    <text x=${holder === undefined ? 0 : 11} y="6">${view.planets[planet][stage]}</text>
    <text class="stage" y="26">${STAGES[stage]}</text>
  </g>`;
}

function canisterBeside({ view, offers, draft }, index) {
  const about = `${canisterName(index)} (${known(view, index)})`;
  const keep = offered(offers, { kind: "keep", canister: index });
  const scan = offered(offers, { kind: "surface_scan", canister: index }) && { canister: index };
  const target = keep ? play(keep, `Keep ${about}`) : step(scan, `Scan ${about}`, { pressed: draft.canister === index });
  const looked = view.opened_by[index];
  const shook = view.shaken_by[index].filter((seat) => !looked.includes(seat));
  const witnesses = [...looked, ...shook];
  return svg`<g class="beside" transform="translate(${index % 2 ? 176 : 34} 78)" ${target}>
    <rect class="hit" x="-25" y="-38" width="50" height="77" rx="12" />
    ${canister(view, index)}
    ${witnesses.map((seat, place) => svg`<g class=${shook.includes(seat) ? "shook" : ""}>
      ${seatMark(seat, (place - (witnesses.length - 1) / 2) * Math.min(14, 54 / witnesses.length), 49, 6)}</g>`)}
  </g>`;
}

function planetAt(table, planet) {
  const { view, offers } = table;
  const [name, collected] = [planetName(planet), view.owners[2 * planet] !== null];
  const place = offered(offers, { kind: "place_ship", planet });
  const flight = offered(offers, { kind: "move_ship", planet });
  return svg`<g class="planet ${collected ? "collected" : ""}" transform="translate(${corner(planet)})">
    <g ${play(place ?? flight, `${place ? "Start at" : "Move to"} planet ${name}`)}>
      <rect class="hit sector" x="4" y="4" width=${WIDTH - 8} height=${HEIGHT - 6} rx="16" />
      <g class="globe" transform="translate(105 84)" .style=${`--hue: ${(planet * 137 + 20) % 360}`}>
        <circle class="air" r="43" /><circle class="ground" r="37" />
        <path class="band" d="M-33-16q30 10 66 0M-35 11q34 12 70 0" transform="rotate(${planet * 23 - 70})" />
        <path class="night" d="M22-30A37 37 0 1 1-27 25 44 44 0 0 0 22-30" />
        <text y="10">${name}</text>
      </g>
      ${collected ? svg`<text class="stage" x="105" y="162">collected</text>` : STAGES.map((_, stage) => navNumber(table, planet, stage))}
    </g>
    ${collected ? nothing : [0, 1].map((side) => canisterBeside(table, 2 * planet + side))}
  </g>`;
}

const corner = (planet) => [(planet % 3) * WIDTH, Math.floor(planet / 3) * HEIGHT];

function ship({ view, preview, seat: viewer }, seat) {
  const ghost = seat === viewer && preview?.planet !== undefined;
  const ships = view.ships.with(seat, ghost ? preview.planet : view.ships[seat]);
  const draw = (planet, fleet, kind) => {
    const here = [...fleet.keys()].filter((each) => fleet[each] === planet);
    const [x, y] = corner(planet);
    const across = x + 105 + (here.indexOf(seat) - (here.length - 1) / 2) * Math.min(44, 186 / here.length);
    return svg`<g class="ship ${kind} seat-${seat}" .style=${`transform: translate(${across}px, ${y + 25}px)`}>
      <path d="M-20-13-8-10Q12-12 22 0 12 12-8 10L-20 13-15 0z" />${seatMark(seat, 1, 0, 7)}
    </g>`;
  };
  return [
    view.ships[seat] === null ? nothing : draw(view.ships[seat], view.ships, ""),
    ghost ? draw(preview.planet, ships, "ghost") : nothing,
  ];
}

export const planets = (table) => html`
  <svg class="map" viewBox="-4 -4 ${3 * WIDTH + 8} ${3 * HEIGHT + 10}" role="group" aria-label="The planets">
    ${table.view.planets.map((_, planet) => planetAt(table, planet))} ${table.view.ships.map((_, seat) => ship(table, seat))}
  </svg>
`;
