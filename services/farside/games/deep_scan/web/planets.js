// The grid of planets, with their numbers, chips, canisters and ships.

import { explain, layers, nothing, offered, piece, play, seatMark, step, svg } from "/v1/board.js";
import { canister, canisterName, known, planetName, worth } from "./canisters.js";

export const STAGES = ["Orbit", "Atmosphere", "Surface"];
const [WIDTH, HEIGHT] = [210, 186];
const RINGED = [1, 5, 6];

const corner = (planet) => [(planet % 3) * WIDTH, Math.floor(planet / 3) * HEIGHT];

function navNumber({ view }, planet, stage) {
  const holder = view.chips[planet][stage];
  const open = view.chips[planet].length === stage;
  return svg`<g class="nav ${open ? "open" : ""} ${holder === undefined ? "" : `taken seat-${holder}`}" transform="translate(${42 + 63 * stage} 157)">
    <g ${piece(`number-${planet}-${stage}`, { face: holder })}>
      <rect x="-29" y="-17" width="58" height="33" rx="16.5" />
      ${holder === undefined ? nothing : seatMark(holder, -13, -0.5, 10)}
      <text x=${holder === undefined ? 0 : 12} y="8">${view.planets[planet][stage]}</text>
    </g>
  </g>`;
}

function canisterBeside({ view, offers, draft }, index) {
  const named = `${canisterName(index)} (${known(view, index)})`;
  const keep = offered(offers, { kind: "keep", canister: index });
  const scan = { kind: "surface_scan", canister: index };
  const about = worth(view, index);
  const flight = offers.some((offer) => offer.planet === Math.floor(index / 2));
  const target = keep
    ? play(keep, `Keep ${named}`, { about })
    : step(offered(offers, scan) && { canister: index }, `Scan ${named}`, { pressed: draft.canister === index, about, why: offers.length ? scan : null });
  const looked = view.opened_by[index];
  const shook = view.shaken_by[index].filter((seat) => !looked.includes(seat));
  const witnesses = [...looked, ...shook];
  return svg`<g class="beside ${flight ? "passed-through" : ""}" transform="translate(${index % 2 ? 176 : 34} 82)" ${target}>
    <rect class="hit" x="-25" y="-39" width="50" height="78" rx="13" />
    <g ${piece(`canister-${index}`, { face: known(view, index) })}>${canister(view, index)}</g>
    ${witnesses.map((seat, place) => svg`<g class=${shook.includes(seat) ? "shook" : ""}>
      ${seatMark(seat, (place - (witnesses.length - 1) / 2) * Math.min(16, 54 / witnesses.length), 48, 7)}</g>`)}
  </g>`;
}

function describe({ view, players }, planet) {
  if (view.owners[2 * planet] !== null) return "Its canisters have been collected.";
  const stage = (name, each) => {
    const holder = view.chips[planet][each];
    return `${name} ${view.planets[planet][each]}${holder === undefined ? "" : ` (${players[holder].name})`}`;
  };
  return `${STAGES.map(stage).join(", ")}.`;
}

const globe = (planet) => svg`<g class="globe" transform="translate(105 88)" .style=${`--hue: ${(planet * 137 + 20) % 360}`}>
  <g ${piece(`planet-${planet}`)}>
    <circle class="air" r="44" /><circle class="ground" r="38" />
    <g transform="rotate(${planet * 23 - 70})">
      <path class="band" d="M-31-17q31 10 62 0M-34 10q34 12 68 0" />
      ${planet % 2 ? svg`<circle class="crater" cx="-13" cy="27" r="5" /><circle class="crater" cx="14" cy="-28" r="4" />` : nothing}
    </g>
    <path class="night" d="M22-31A38 38 0 1 1-28 25.7 45 45 0 0 0 22-31" />
    ${RINGED.includes(planet) ? svg`<path class="ring" d="M-37-8C-66 6-30 20 0 20S66 6 37-8" transform="rotate(-24)" />` : nothing}
    <text y="11">${planetName(planet)}</text>
  </g>
</g>`;

function planetAt(table, planet) {
  const { view, offers } = table;
  const collected = view.owners[2 * planet] !== null;
  const move = { kind: view.phase === "placing" ? "place_ship" : "move_ship", planet };
  const legal = offered(offers, move);
  const label = `${legal ? `${view.phase === "placing" ? "Start at" : "Move to"} planet` : "Planet"} ${planetName(planet)}`;
  const pair = collected ? nothing : [0, 1].map((side) => canisterBeside(table, 2 * planet + side));
  return svg`<g class="planet ${collected ? "collected" : ""} ${view.ships[table.seat] === planet ? "here" : ""}" transform="translate(${corner(planet)})">
    <g ${play(legal, label, { about: describe(table, planet), why: offers.length ? move : null })}>
      <rect class="hit sector" x="4" y="4" width=${WIDTH - 8} height=${HEIGHT - 8} rx="18" />
      ${globe(planet)}
      ${collected ? svg`<text class="done" x="105" y="163">collected</text>` : STAGES.map((_, stage) => navNumber(table, planet, stage))}
    </g>
    ${pair}
  </g>`;
}

function ship({ view, preview, players, seat: viewer, you }, seat) {
  const draw = (fleet, marks) => {
    const here = [...fleet.keys()].filter((each) => fleet[each] === fleet[seat]);
    const [x, y] = corner(fleet[seat]);
    const across = x + 105 + (here.indexOf(seat) - (here.length - 1) / 2) * Math.min(54, 180 / here.length);
    return svg`<g class="ship seat-${seat} ${marks.length ? "" : "ghost"}" transform="translate(${across} ${y + 26})" ${marks[0]} ${marks[1]}>
      <path class="flame" d="M-18-6-33 0-18 6z" />
      <path class="hull" d="M-23-15-9-12Q14-14 26 0 14 14-9 12L-23 15-17 0z" />${seatMark(seat, 1, 0, 8)}
    </g>`;
  };
  const about = seat === you ? "Your ship. It scans and navigates at its own planet." : `The ship of ${players[seat].name}.`;
  return [
    view.ships[seat] === null ? nothing : draw(view.ships, [piece(`ship-${seat}`), explain(about)]),
    seat === viewer && preview?.planet !== undefined ? draw(view.ships.with(seat, preview.planet), []) : nothing,
  ];
}

export function planets(table) {
  const ground = table.view.planets.map((_, planet) => planetAt(table, planet));
  const ships = table.view.ships.map((_, seat) => ship(table, seat));
  return layers([-4, -4, 3 * WIDTH + 8, 3 * HEIGHT + 8], "The planets", ground, ships);
}
