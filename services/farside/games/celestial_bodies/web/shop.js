// The shop's cards, and the powers that a seat holds.

import { choices, counted, html, look, nothing, offered, play, step } from "/v1/board.js";
import { portrait } from "./art.js";
import standard from "./standard.js";

export const POWERS = {
  half_scan: ["Half scan", "Chart half a row or column"],
  false_report: ["False report", "Hide a hit, or fake one"],
  row_scan: ["Row scan", "Chart a row"],
  column_scan: ["Column scan", "Chart a column"],
  kind_reports: ["Kind reports", "Your hits name the body"],
  double_probe: ["Double probe", "Probe twice a turn"],
};
const SPECIALS = {
  false_report: "You gain a false report.",
  afterimage: "Can appear one cell away.",
  beacon: "Its fall charts all around.",
  income: "A coin every second turn.",
};
const NEAR = {
  orthogonal: "Near miss at its sides.",
  adjacent: "Near miss all around.",
  attachable: "Near miss all around, but only at its sides if attached.",
  centre: "Near miss at its centre.",
  all: "Near miss in 26 directions.",
};

const price = (coins) => html`<span class="tag strong">${coins}</span>`;

function wares({ shop, depth }) {
  const sold = (card) => card.depth <= depth;
  return shop ?? { bodies: standard.bodies.filter(sold), powers: standard.powers.filter(sold) };
}

function bodyCard({ view, offers, seat }, { name, price: coins, shape, near, special }) {
  const bought = (view.secrets[seat].bodies ?? []).filter((each) => each.name === name).length;
  const effect = SPECIALS[special] ?? (special && `Prize: ${POWERS[special][0].toLowerCase()}.`);
  const label = `Pick up ${name} (${counted(coins, "coin")})`;
  return html`<button class="ware" ${play(offered(offers, { kind: "pick_up", body: name }), label, { confirm: false })}>
    ${portrait(name, shape)}
    <span><span class="name">${name}</span><small>${counted(shape.length, "cell")}${bought ? `, ${view.copies - bought} left` : ""}</small></span>
    ${price(coins)}
    <small class="effect">${NEAR[near] ?? "No near misses."} ${effect}</small>
  </button>`;
}

function powerCard({ offers }, { power, price: coins }) {
  const [name, effect] = POWERS[power];
  return html`<button class="ware" ${play(offered(offers, { kind: "buy_power", power }), `Buy ${name.toLowerCase()} (${counted(coins, "coin")})`)}>
    <span class="name">${name}</span>${price(coins)}<small class="effect">${effect}</small>
  </button>`;
}

export function shop(table, { coins }) {
  const { view, offers, settings, seat } = table;
  const spending = view.spending?.includes(seat);
  const canBuy = offers.some(({ kind }) => kind === "pick_up" || kind === "buy_power");
  const [open, { bodies, powers }] = [spending || (canBuy && settings.shop), wares(view)];
  const words = spending ? "Finish spending" : open ? "Close the shop" : "Open the shop";
  return html`<section class="card stack shop">
    <div class="row spread">
      <h2>${counted(coins, "coin")} left</h2>
      ${spending
        ? html`<button class="primary" ${play(offered(offers, { kind: "finish_spending" }), words)}>${words}</button>`
        : html`<button ${look(canBuy && { shop: !open }, words)}>${words}</button>`}
    </div>
    ${open
      ? html`<small class="hint">Nobody sees what you buy. A prize goes to the rival who conquers that body.</small>
          <div class="wares bodies">${bodies.map((card) => bodyCard(table, card))}</div>
          <div class="wares">${powers.map((card) => powerCard(table, card))}</div>`
      : nothing}
  </section>`;
}

export const lieInWords = (lie) => (lie.body ? `fake the next miss as ${lie.body}` : "hide the next hit");

/** Buttons for the scans and lies on offer. A draft is {line} or {faking}. */
export function powers({ offers, draft }, { armed }) {
  const button = (move, words) => (move ? html`<button ${play(move, words, { confirm: false })}>${words}</button>` : nothing);
  const toggle = (next, pressed, words) => html`<button ${step(pressed ? {} : next, words, { pressed })}>${words}</button>`;
  const [lines, fakes] = [choices(offers, { kind: "scan" }, "line"), choices(offers, { kind: "fake_next_miss" }, "body")];
  const disarm = offered(offers, { kind: "disarm" });
  if (!lines.length && !fakes.length && !disarm) return nothing;
  return html`<section class="card stack">
    <div class="row">
      ${lines.map((line) => toggle({ line }, draft.line === line, `Scan a ${line.replace("_", " ")}`))}
      ${button(offered(offers, { kind: "hide_next_hit" }), "Hide the next hit")}
      ${fakes.length ? toggle({ faking: true }, Boolean(draft.faking), "Fake the next miss") : nothing}
      ${button(disarm, armed && `Disarm: ${lieInWords(armed)}`)}
    </div>
    ${draft.line ? html`<p class="hint">Pick a cell of a rival's galaxy, to scan the line through it.</p>` : nothing}
    ${draft.faking
      ? html`<p class="hint">If the prober has kind reports, what have they hit?</p>
          <div class="row">${fakes.map((body) => button(offered(offers, { kind: "fake_next_miss", body }), `As ${body}`))}</div>`
      : nothing}
  </section>`;
}
