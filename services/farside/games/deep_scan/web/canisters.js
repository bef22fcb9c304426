// A canister, showing as much as the viewer knows of it.

import { counted, nothing, svg } from "/v1/board.js";

const COLOURS = { w: "white", g: "green", b: "black" };

export const planetName = (planet) => "ABCDEFGHI"[planet];
export const canisterName = (index) => planetName(Math.floor(index / 2)) + ((index % 2) + 1);

export function known({ cubes, counts }, index) {
  if (cubes[index]) return [...cubes[index]].map((cube) => COLOURS[cube]).join(", ");
  return counts[index] ? counted(counts[index], "cube") : "unknown";
}

export function worth(view, index) {
  if (view.cubes[index]) return "White scores 2, green 1, and black 1 if you have the most.";
  if (view.opened_by[index].length) return "A solid mark shows who has looked inside.";
  if (view.shaken_by[index].length) return "A hollow mark shows who has counted its cubes.";
  return "It holds one to three cubes, which score.";
}

const cube = (letter, level) => svg`<g class="cube ${COLOURS[letter] ?? "counted"}" transform="translate(0 ${23 - 15.5 * level})">
  <rect x="-13" y="-7.5" width="26" height="15" rx="3" /><text y="4.5">${letter.toUpperCase()}</text>
</g>`;

export function canister(view, index) {
  const inside = view.cubes[index] ?? "?".repeat(view.counts[index] ?? 0);
  return svg`<g class="canister">
    <rect class="body" x="-20" y="-34" width="40" height="68" rx="9" />
    <text class="name" y="-19">${canisterName(index)}</text>
    ${inside ? [...inside].map(cube) : svg`<text class="mystery" y="20">?</text>`}
    ${inside ? nothing : svg`<path class="lid" d="M-20-14h40" />`}
  </g>`;
}
