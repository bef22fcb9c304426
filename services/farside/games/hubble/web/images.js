// A sketch of a tile's target. Its name decides the colours and the stars, so a tile always looks the same.

import { svg } from "/v1/board.js";

function scatterer(name) {
  let state = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 2147483647, 7);
  return (limit) => ((state = (state * 48271) % 2147483647) / 2147483647) * limit;
}

const times = (count, draw) => Array.from({ length: count }, (_, index) => draw(index));
const glow = (kind, width, height, layers = 6) =>
  times(layers, (layer) => svg`<ellipse class=${kind} rx=${width * (1 - layer / layers)} ry=${height * (1 - layer / layers)} />`);
const aside = (random, reach) => `rotate(${random(360)}) translate(${random(reach)})`;
// One path for them all, since a shape and a transform for each would make the sky slow to paint.
function stars(random, count, reach) {
  const star = () => {
    const [r, angle, far] = [0.4 + random(0.7), random(2 * Math.PI), reach()];
    return `M${far * Math.cos(angle) - r} ${far * Math.sin(angle)}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`;
  };
  return svg`<path class="star" d=${times(count, star).join("")} />`;
}
const arm = (turn) => svg`<path class="arm" transform="rotate(${turn})" d="M6-8C34-14 46 22 14 40-14 54-52 36-60 4" />`;

const LOOKS = {
  nebula: (random) => times(6, (cloud) => svg`<g transform=${aside(random, 26)}>${glow(cloud % 2 ? "gas" : "dust", 42, 20 + random(18), 4)}</g>`),
  shell: () => [glow("dust", 66, 54, 3), times(3, (ring) => svg`<ellipse class="arm" rx=${56 - 7 * ring} ry=${44 - 6 * ring} />`), glow("gas", 36, 27), glow("core", 8, 8, 3)],
  galaxy: (random) => svg`<g transform="scale(1 ${0.55 + random(0.35)})">${glow("gas", 67, 67, 4)}${[0, 180].map(arm)}${glow("core", 24, 24)}</g>`,
  field: (random) => times(16, (each) => svg`<g transform="rotate(${each * 137}) translate(${14 + 3 * each}) rotate(${random(180)})">
    ${glow(["gas", "dust", "core"][each % 3], 7 + random(7), 3 + random(3), 5)}</g>`),
  cluster: (random) => [glow("gas", 66, 66), glow("core", 30, 30), stars(random, 70, () => random(8) ** 2)],
  planet: (random, name) => [
    times(5, () => glow("dust", 40, 38, 1)),
    svg`<path class="arm" d=${name === "Saturn" ? "M-40-12C-110 22 110 22 40-12" : "M-30-18q30 9 60 0M-34 8q34 10 68 0"} />`,
  ],
};

const HUES = { planet: [-45, 20], galaxy: [195, 60] };

export function image({ name, look }) {
  const random = scatterer(name);
  const [hue, spread] = HUES[look] ?? [180, 150];
  return svg`<g class="image" .style=${`--hue: ${Math.round(hue + random(spread))}`} transform="rotate(${random(60) - 30})">
    ${stars(random, 16, () => 20 + random(46))}${LOOKS[look](random, name)}
  </g>`;
}
