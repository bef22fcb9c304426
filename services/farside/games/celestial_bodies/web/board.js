// Celestial Bodies' board: one galaxy to aim at, the others beside it or as tabs, and the shop in its place.

import { counted, explain, html, nothing, regions, who } from "/v1/board.js";
import { swatch } from "./art.js";
import { controls, prompt } from "./dock.js";
import { map } from "./maps.js";
import { moments } from "./moments.js";
import { lieInWords, powerName, shelf, shelfTabs } from "./shop.js";
import { galaxyName, lookAt, onShow, owner, standing, tabs } from "./tabs.js";

const PUBLIC_KEY = {
  struck: "Hit",
  near: "Near miss",
  miss: "Miss",
  fall: "A body fell",
  occupied: "Charted: occupied",
  empty: "Charted: empty",
  latest: "Latest probe",
  hole: "A hole",
};
const TRUE_KEY = { grazed: "Caused a near miss", image: "Afterimage", lie: "A lie was told" };

/** "Lost: moon, rocket ×2". */
function listed(title, items) {
  const times = (item) => items.filter((each) => each === item).length;
  const words = [...new Set(items)].map((item) => (times(item) > 1 ? `${item} ×${times(item)}` : item));
  return items.length ? html`<small><span class="muted">${title}:</span> ${words.join(", ")}</small>` : nothing;
}

function holdings(table, seat) {
  const { view } = table;
  const { bodies = [], coins, powers = [], armed } = view.secrets[seat] ?? {};
  return html`<li>
    ${who(table, seat)}
    ${listed("Standing", bodies.filter(({ fallen }) => !fallen).map(({ name }) => name))}
    ${listed("Fallen", view.fallen[seat].length ? view.fallen[seat].map(([name]) => name) : ["none"])}
    ${listed("Won", view.won[seat].map(powerName))} ${listed("Secret powers", powers.map(powerName))}
    ${listed("Armed", armed ? [lieInWords(armed)] : [])} ${listed("Coins", coins ? [coins] : [])}
  </li>`;
}

function details(table) {
  const { view } = table;
  const key = Object.entries(view.secrets.some(Boolean) ? { ...PUBLIC_KEY, ...TRUE_KEY } : PUBLIC_KEY);
  return html`<div tabindex="0" role="group" aria-label="Holdings and key">
    <ul class="holdings">${table.players.map((_, seat) => holdings(table, seat))}</ul>
    <ul class="key">${key.map(([kind, words]) => (kind === "hole" && !view.probes[0].includes("#") ? nothing : html`<li>${swatch(kind)}${words}</li>`))}</ul>
  </div>`;
}

function seatLine({ view }, seat) {
  const words = `${counted(view.scores[seat], "cell")} of rivals' bodies conquered.`;
  return view.out?.includes(seat) ? "out" : html`<span role="img" aria-label=${words} ${explain(words)}>${view.scores.length > 3 ? "" : "⚑ "}${view.scores[seat]}</span>`;
}

/** A narrow stage shows only the main one. */
function sky(table, galaxies) {
  const figure = (galaxy) => html`<div class="galaxy ${galaxy.isMain ? "main" : ""} ${galaxy.isTrue ? "truth" : ""} ${table.view.out?.includes(galaxy.seat) ? "out" : ""}"
      ${lookAt(table, galaxy, !galaxy.isMain)}>
    <p>${owner(table, galaxy.seat)} <small>${standing(table, galaxy)}</small></p>
    ${map(table, galaxy, galaxyName(table, galaxy.seat))}
  </div>`;
  return html`<div class="galaxies of-${galaxies.length} ${table.seat === null ? "even" : ""}">${galaxies.map(figure)}</div>`;
}

export default function board(table) {
  const { view, seat, draft } = table;
  const galaxies = onShow(table);
  return regions({
    goal: "Find every rival body before your own have all fallen.",
    status: view.phase === "spending" ? "Spending round" : counted(view.probe_count, "probe"),
    prompt: prompt(table),
    ...(draft.shelf ? { bar: shelfTabs(table), stage: shelf(table) } : { bar: tabs(table, galaxies), map: sky(table, galaxies) }),
    controls: seat === null ? nothing : controls(table),
    dock: 3.1,
    seat: (each) => seatLine(table, each),
    details: details(table),
    moments: moments(table, galaxies),
  });
}
