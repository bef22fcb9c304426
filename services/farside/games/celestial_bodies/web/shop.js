// The shop's cards, which take the stage while a draft is {shelf}: "bodies", "powers" or, for a lie, "fakes".

import { counted, html, offered, play, step } from "/v1/board.js";
import { portrait } from "./art.js";
import { cardName, cardText, isOwn } from "./powers.js";
import standard from "./standard.js";

const SPECIALS = {
  false_report: "Brings you a false report.",
  afterimage: "Can appear one cell away.",
  beacon: "Its fall charts all around.",
  income: "A coin every second turn.",
};
const NEAR = {
  orthogonal: "Near miss at its sides.",
  adjacent: "Near miss all around.",
  attachable: "Near miss all around, or only at its sides if it is beside a body.",
  centre: "Near miss at its centre.",
  all: "Near miss in 26 directions.",
};

export const powerName = (power) => standard.abilities[power].title.toLowerCase();
export const lieInWords = (lie) => (lie.body ? `fake the next miss as ${lie.body}` : "hide the next hit");

const effectOf = ({ special }) => SPECIALS[special] ?? (special ? `Its conqueror wins: ${powerName(special)}.` : "");
export const aboutBody = (card) => `${NEAR[card.near] ?? "No near misses."} ${effectOf(card)}`;
const price = (coins) => html`<span class="coin">${coins}</span>`;

function wares({ shop, depth }) {
  const sold = (card) => card.depth <= depth;
  return shop ?? { bodies: standard.bodies.filter(sold), powers: standard.powers.filter(sold) };
}

export const cardOf = (view, name) => wares(view).bodies.find((card) => card.name === name);

function bodyCard({ view, offers, seat }, card) {
  const { name, price: coins, shape } = card;
  const left = view.copies - (view.secrets[seat].bodies ?? []).filter((each) => each.name === name).length;
  const move = { kind: "pick_up", body: name };
  const about = `${aboutBody(card)} ${left} left.`;
  return html`<button class="ware" ${play(offered(offers, move), `Pick up ${name} (${counted(coins, "coin")})`, { confirm: false, about, why: move })}>
    ${portrait(name, shape)}<span class="name">${name}</span>${price(coins)}
    <small class="brief">${effectOf(card) || (card.near ? "Gives near misses." : "No near misses.")}</small>
    <small class="full">${aboutBody(card)}</small>
  </button>`;
}

function powerCard({ view, offers, seat }, card) {
  const { power, price: coins } = card;
  const [name, about, move] = [cardName(card), cardText(card), { kind: "buy_power", power }];
  const { powers = [], cards = [] } = view.secrets[seat];
  const count = (isOwn(card) ? cards : [...view.won[seat], ...powers]).filter((each) => each === power).length;
  const label = `Buy ${isOwn(card) ? name : powerName(power)} (${counted(coins, "coin")})`;
  return html`<button class="ware power" ${play(offered(offers, move), label, { about, why: move })}>
    <span class="name"><bdi>${name}</bdi></span>${price(coins)}<small><span class="text">${about}</span>${count ? html` <b>You ${isOwn(card) ? "bought" : "hold"} ${count}.</b>` : ""}</small>
  </button>`;
}

function fakeCard({ offers }, { name, shape }) {
  const move = { kind: "fake_next_miss", body: name };
  const about = "Only a rival with kind reports hears the name.";
  return html`<button class="ware" ${play(offered(offers, move), `Fake a hit on the ${name}`, { confirm: false, about, why: move })}>
    ${portrait(name, shape)}<span class="name">${name}</span>
  </button>`;
}

export function shelf(table) {
  const { bodies, powers } = wares(table.view);
  const [cards, draw] = { bodies: [bodies, bodyCard], powers: [powers, powerCard], fakes: [bodies, fakeCard] }[table.draft.shelf];
  const size = cards.length > 16 ? "most" : cards.length > 12 ? "many" : cards.length > 9 ? "some" : cards.length > 8 ? "some nine" : "few";
  // A small stage may have room only for the start of a card's text. Its explanation gives the whole.
  const isWordy = cards.length > 8 || (cards.length > 4 && cards.some(({ effects }) => effects?.length > 1));
  return html`<div class="wares ${size} ${isWordy ? "wordy" : ""}">${cards.map((card) => draw(table, card))}</div>`;
}

export function shelfTabs({ view, draft, seat }) {
  const tab = (name, words, about, stocked) =>
    html`<button class="tab" ${step(stocked && { shelf: name }, words, { pressed: draft.shelf === name, about, why: "None is for sale in this match." })}>${words}</button>`;
  return html`<div class="tab-row shelves">
    ${draft.shelf === "fakes"
      ? html`<b class="grow">Fake the next miss as a hit on…</b>`
      : [
          tab("bodies", "Bodies", "They hide in your galaxy. You are out when all have fallen.", true),
          tab("powers", "Powers", "They help you to find bodies, or to mislead.", wares(view).powers.length > 0),
          html`<span class="purse">${price(view.secrets[seat].coins)} left</span>`,
        ]}
  </div>`;
}
