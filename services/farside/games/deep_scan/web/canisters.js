// A canister, showing as much as the viewer knows of it.

import { counted, nothing, svg } from "/v1/board.js";

const COLOURS = { w: "white", g: "green", b: "black" };

export const planetName = (planet) => "ABCDEFGHI"[planet];
export const canisterName = (index) => planetName(Math.floor(index / 2)) + ((index % 2) + 1);

export function known({ cubes, counts }, index) {
  if (cubes[index]) return [...cubes[index]].map((cube) => COLOURS[cube]).join(", ");
  return counts[index] ? counted(counts[index], "cube") : "unknown";
}

const cube = (letter, level) => svg`<g class="cube ${COLOURS[letter] ?? "unseen"}" transform="translate(0 ${22 - 16 * level})">
  <rect x="-13" y="-7.5" width="26" height="15" rx="3" /><text y="4.5">${letter.toUpperCase()}</text>
</g>`;

export function canister(view, index) {
  const inside = view.cubes[index] ?? "?".repeat(view.counts[index] ?? 0);
  return svg`<g class="canister">
    <rect class="body" x="-19" y="-32" width="38" height="65" rx="8" />
    <text class="name" y="-20.5">${canisterName(index)}</text>
    ${inside ? [...inside].map(cube) : svg`<text class="mystery" y="16">?</text>`}
    ${inside ? nothing : svg`<path class="lid" d="M-19-16h38" />`}
  </g>`;
}
