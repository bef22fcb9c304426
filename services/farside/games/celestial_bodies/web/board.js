// Celestial Bodies' board: rivals' reports to probe, each known galaxy beside its reports, and the shop.

import { html, nothing, who } from "/v1/board.js";
import { swatch } from "./art.js";
import { hand } from "./hand.js";
import { map } from "./maps.js";
import { lieInWords, POWERS, powers, shop } from "./shop.js";

const PUBLIC_KEY = {
  struck: "Hit",
  near: "Near miss",
  miss: "Miss",
  fall: "A body fell",
  occupied: "Charted: occupied",
  empty: "Charted: empty",
  latest: "Latest probe",
};
const TRUE_KEY = { grazed: "Caused a near miss", image: "Afterimage", lie: "A lie was told" };

/** "Lost: moon, rocket ×2". */
function listed(title, items) {
  const times = (item) => items.filter((each) => each === item).length;
  const words = [...new Set(items)].map((item) => (times(item) > 1 ? `${item} ×${times(item)}` : item));
  return items.length ? html`<small><span class="muted">${title}:</span> ${words.join(", ")}</small>` : nothing;
}

const powerNames = (held = []) => held.map((power) => POWERS[power][0].toLowerCase());

function reports(table, seat) {
  const { view, players } = table;
  const [mine, out] = [seat === table.seat, view.out?.includes(seat)];
  const building = view.spending?.includes(seat) ? "spending" : "ready";
  const state = out ? "out" : view.phase === "spending" ? building : `score ${view.scores[seat]}`;
  return html`<section class="galaxy space ${out ? "out" : ""}">
    <header><h2>${view.secrets[seat] ? "Reported" : who(table, seat)}</h2><span class="tag">${state}</span></header>
    ${map(table, seat, false, mine ? "the reports on your galaxy" : `the reports on ${players[seat]?.name}'s galaxy`)}
    ${listed("Lost", view.fallen[seat].map(([name]) => name))} ${listed("Won", powerNames(view.won[seat]))}
  </section>`;
}

function truth(table, seat) {
  const { view, players } = table;
  const [mine, { bodies = [], coins, powers: held, armed }] = [seat === table.seat, view.secrets[seat]];
  return html`<section class="galaxy space truth">
    <header><h2>${mine ? "Your true galaxy" : who(table, seat)}</h2>${mine ? nothing : html`<span class="tag">truth</span>`}</header>
    ${map(table, seat, true, mine ? "your true galaxy" : `${players[seat]?.name}'s true galaxy`)}
    ${listed("Standing", bodies.filter(({ fallen }) => !fallen).map(({ name }) => name))}
    ${listed("Powers", powerNames(held))} ${listed("Armed", armed ? [lieInWords(armed)] : [])}
    ${listed("Coins", mine ? [] : [coins])}
  </section>`;
}

function key({ view }) {
  const entries = Object.entries(view.secrets.some(Boolean) ? { ...PUBLIC_KEY, ...TRUE_KEY } : PUBLIC_KEY);
  return html`<ul class="key">${entries.map(([kind, words]) => html`<li>${swatch(kind)}${words}</li>`)}</ul>`;
}

function watching(table) {
  const galaxy = (own, seat) => (own ? html`<div class="pair">${truth(table, seat)}${reports(table, seat)}</div>` : reports(table, seat));
  return html`<div class="galaxies ${table.view.secrets.some(Boolean) ? "known" : ""}">${table.view.secrets.map(galaxy)}</div>${key(table)}`;
}

function playing(table, own) {
  const { view, seat } = table;
  const rivals = [...view.probes.keys()].filter((each) => each !== seat);
  const purse = own.held ? hand(table, own.held) : shop(table, own);
  if (view.phase === "spending") {
    return html`<div class="building"><div class="stack">${truth(table, seat)} ${own.held ? nothing : powers(table, own)}</div>${purse}</div>`;
  }
  return html`<div class="probing ${rivals.length === 1 ? "duel" : ""} ${own.held ? "placing" : ""}">
      <div class="stack"><div class="galaxies">${rivals.map((rival) => reports(table, rival))}</div>${powers(table, own)}</div>
      <div class="home">
        <div class="pair">${truth(table, seat)}${reports(table, seat)}</div>
        ${view.out?.includes(seat) || table.result ? nothing : purse} ${key(table)}
      </div>
    </div>`;
}

export default function board(table) {
  const own = table.view.secrets[table.seat];
  return own ? playing(table, own) : watching(table);
}
