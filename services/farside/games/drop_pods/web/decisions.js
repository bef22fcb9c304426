// The panel for the decision in hand: steering, trading, buying or loading.

import { choices, counted, html, look, matching, nothing, offered, play, step, who } from "/v1/board.js";
import { card } from "./cards.js";
import { cellName, movesAt, readyTugs, steeredTug } from "./flights.js";
import { cube, cubes, inWords, RESOURCES, tally, tiles } from "./goods.js";

const DOING = {
  load: "is loading a pod",
  move: "is moving",
  trade: "may offer a trade",
  buy: "may buy upgrades",
};

const button = (move, words, style = "") =>
  html`<button class=${style} ${play(move, words, { confirm: style === "primary" ? false : undefined })}>${words}</button>`;
const ifOffered = ({ offers }, kind, words) =>
  offered(offers, { kind }) ? button({ kind }, words) : nothing;

// A draft is {cell}, for a cell's menu, or {passing}, to fly without taking a pod.
function steering(table) {
  const { view, offers, draft } = table;
  const tug = steeredTug(table);
  if ("cell" in draft) {
    const { deeds, flights } = movesAt(table, draft.cell);
    return html`<h2>Tug ${tug} at ${cellName(view, draft.cell)}</h2>
      ${[...deeds, ...flights].map(({ move, label }) => html`<button ${play(move, label, { confirm: false })}>${label}</button>`)}`;
  }
  const can = (kind) => matching(offers, { kind, tug }).length > 0;
  const ambiguous = can("hook") || can("steal") || readyTugs(offers).length > 1;
  const ways = [
    can("fly") && (draft.passing ? "a cell to fly there, leaving its pods alone" : "a cell to fly there"),
    !draft.passing && can("hook") && "a pod to hook it",
    !draft.passing && can("steal") && "a weaker tug to steal its pod",
    !draft.passing && can("deliver") && "your home to deliver",
  ].filter(Boolean);
  const pick = (each) => html`<button ${look({ tug: each }, `Steer tug ${each}`, { pressed: each === tug })}>Tug ${each}</button>`;
  return html`<h2>${tug ? `Tug ${tug}: ${counted(view.moves_left[tug - 1], "move")} left` : "Your tugs have moved"}</h2>
    ${readyTugs(offers).length > 1 ? html`<div class="switcher">${readyTugs(offers).map(pick)}</div>` : nothing}
    ${ways.length ? html`<p class="hint">Pick ${new Intl.ListFormat("en", { type: "disjunction" }).format(ways)}.</p>` : nothing}
    <div class="row">
      ${draft.passing || (ambiguous && can("fly"))
        ? html`<button ${step(draft.passing ? {} : { passing: true }, "Fly only, and take no pod", { pressed: Boolean(draft.passing) })}>Fly only</button>`
        : nothing}
      ${ifOffered(table, "end_turn", "End turn")}
      ${ifOffered(table, "take_start_marker", "Theater: start next round")}
    </div>`;
}

// A draft is {cargo}: the resources so far.
function loading(table) {
  const { view, offers, draft, seat } = table;
  const [cargoes, picked] = [choices(offers, { kind: "load" }, "cargo"), draft.cargo ?? ""];
  const leadsTo = (goods) => cargoes.find((cargo) => [...goods].every((each) => tally(cargo, each) >= tally(goods, each)));
  const add = (resource, face) => {
    const left = view.shelves[seat][Object.keys(RESOURCES).indexOf(resource)];
    const more = leadsTo(picked + resource) && { cargo: picked + resource };
    return html`<button class="tile" ${step(more, `Add ${inWords(resource)}`)}>
      ${face}${left < 3 ? html`<small class="short">${left} left</small>` : nothing}
    </button>`;
  };
  const slot = (_, index) => {
    const rest = picked.slice(0, index) + picked.slice(index + 1);
    const less = picked[index] && (rest ? { cargo: rest } : {});
    return html`<button class="slot" ${step(less, `Take out ${inWords(picked[index] ?? "")}`)}>
      ${picked[index] ? cube(picked[index]) : html`<span aria-label="Empty">·</span>`}
    </button>`;
  };
  const full = picked.length === cargoes[0].length && { kind: "load", cargo: leadsTo(picked) };
  return html`<h2>${view.round ? "Load a new pod" : `Load pod ${view.in_bag[seat] + 1} of 3`}, in secret</h2>
    ${tiles(add)}
    <div class="row tight">
      <div class="open-pod seat-${seat}">${[...cargoes[0]].map(slot)}</div>
      ${button(full, "Send it", "primary")}
    </div>
    ${ifOffered(table, "skip_loading", "Load no pod")}`;
}

// A draft is some of {give, want, to}.
function trading(table) {
  const { offers, draft, players } = table;
  const partners = choices(offers, { kind: "offer_trade" }, "to");
  const part = { kind: "offer_trade", ...(partners.length === 1 && { to: partners[0] }), ...draft };
  const choose = (field, value, label) => {
    const possible = matching(offers, { ...part, [field]: value }).length;
    return step(possible && { ...draft, [field]: value }, label, { pressed: part[field] === value });
  };
  const row = (field, verb) =>
    tiles((each, face) => html`<button class="tile" ${choose(field, each, `${verb} ${inWords(each)}`)}>${face}</button>`);
  const partner = (to) => html`<button ${choose("to", to, `Trade with ${players[to].name}`)}>${who(table, to)}</button>`;
  const whole = ["give", "want", "to"].every((field) => field in part) && offered(offers, part);
  return html`<h2>Trading post: give one of</h2>${row("give", "Give")}
    <h2>and ask for one of</h2>${row("want", "Ask for")}
    <div class="row partners">from ${partners.length > 1 ? partners.map(partner) : who(table, partners[0])}</div>
    <div class="row">${button(whole, "Offer it", "primary")}${ifOffered(table, "skip_trading", "No trade")}</div>`;
}

const terms = (table, { seat, to, give, want }) =>
  html`<p>${who(table, seat)} offers ${to === table.seat ? "you" : who(table, to)}
    ${cube(give)} ${inWords(give)} for ${cube(want)} ${inWords(want)}.</p>`;

function answering(table) {
  const { trade } = table.view;
  return html`<h2>A trade</h2>${terms(table, trade)}
    ${offered(table.offers, { kind: "accept" })
      ? nothing
      : html`<p class="hint">You hold no ${RESOURCES[trade.want].many}, but only you know that.</p>`}
    <div class="row">${ifOffered(table, "accept", "Accept")}${ifOffered(table, "decline", "Decline")}</div>`;
}

function buying(table) {
  const affordable = choices(table.offers, { kind: "buy" }, "upgrade");
  return html`<h2>Buy upgrades</h2>
    ${affordable.length
      ? html`<div class="upgrades">${affordable.map((upgrade) => card(table, upgrade))}</div>`
      : html`<p class="hint">Your stock pays for no card. You keep it for later.</p>`}
    ${ifOffered(table, "stop_buying", "Done buying")}`;
}

function watching(table) {
  const { view } = table;
  if (view.step === "answer") return terms(table, view.trade);
  return view.step === "over" ? html`<p>The game is over.</p>` : html`<p>${who(table, view.turn)} ${DOING[view.step]}.</p>`;
}

function opened({ view }) {
  if (!view.round || !["trade", "buy", "load"].includes(view.step)) return nothing;
  return view.delivered
    .filter(({ cargo }) => cargo)
    .map(({ number, cargo }) => html`<p class="opened">Pod ${number} held ${cubes(cargo)}</p>`);
}

const PANELS = { move: steering, load: loading, trade: trading, answer: answering, buy: buying };

export const decision = (table) =>
  html`<section class="card stack decision">
    ${opened(table)}${(table.offers.length ? PANELS[table.view.step] : watching)(table)}
  </section>`;
