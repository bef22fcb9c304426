// Resources: each has a colour, a picture and a name. A heap of them is a string of their letters.

import { choices, html } from "/v1/board.js";

export const RESOURCES = {
  f: { one: "food", many: "food", art: "M4 16C3 8 8 4 16 4c0 8-3 12-9 11l5-7-7 8z" },
  c: { one: "colonist", many: "colonists", art: "M10 3a3.3 3.3 0 1 1 0 6.6A3.3 3.3 0 0 1 10 3M3.5 17c0-8 13-8 13 0z" },
  r: { one: "rare", many: "rare", art: "M6 4h8l3.5 4.5L10 17 2.5 8.5z" },
  w: { one: "weapon", many: "weapons", art: "M12 2 4 11.5h5L8 18l8-9.5h-5z" },
  p: { one: "part", many: "parts", art: "M6.2 3.5h7.6L17.5 10l-3.7 6.5H6.2L2.5 10zM10 7a3 3 0 1 0 0 6 3 3 0 0 0 0-6" },
};

export const tally = (goods, resource) => goods.split(resource).length - 1;

export function inWords(goods) {
  const parts = Object.entries(RESOURCES).map(([resource, { one, many }]) => {
    const count = tally(goods, resource);
    return count && `${count} ${count > 1 ? many : one}`;
  });
  return parts.filter(Boolean).join(", ") || "nothing";
}

/** The first offered cargo that holds these goods. */
export const cargoWith = (offers, goods) =>
  choices(offers, { kind: "load" }, "cargo").find((cargo) => [...goods].every((each) => tally(cargo, each) >= tally(goods, each)));

export const cube = (resource, state = "") =>
  html`<svg class="cube cube-${resource} ${state}" viewBox="0 0 20 20" aria-hidden="true"><path d=${RESOURCES[resource].art} /></svg>`;

export const cubes = (goods) =>
  html`<span class="cubes" role="img" aria-label=${inWords(goods)}>${[...goods].map((each) => cube(each))}</span>`;

/** One for each resource, from `tile(resource, face)`. The face has `count(resource)` beside its picture. */
export const tiles = (tile, count = () => "") =>
  Object.entries(RESOURCES).map(([resource, { many }]) =>
    tile(resource, html`<span class="amount">${cube(resource)}${count(resource)}</span><small>${many}</small>`));
