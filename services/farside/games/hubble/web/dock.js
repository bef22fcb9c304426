// What a seat is asked, and its cards and buttons.

import { counted, explain, html, nothing, offered, piece, play, svg } from "/v1/board.js";
import { cardFace, drawnCard, effect, failing, figures } from "./cards.js";
import { compass, START } from "./geometry.js";
import { isYellow, telescopeOf, wayLabel, wayNote, ways } from "./sky.js";

export const WORK = {
  hold: { title: "Hold", funds: -5, about: "Health stays as it is." },
  repair: { title: "Repair", health: 5, funds: -10, about: "It is the cheapest way to gain health." },
  overhaul: { title: "Overhaul", health: 10, funds: -10, science: -10, about: "It gains the most health." },
  nothing: { title: "Skip", health: -5, about: "It is free, and the telescope wears." },
};
// From left to right, with each arrow's angle.
const HEADINGS = { west: 180, "north-west": 240, "south-west": 120, "north-east": 300, "south-east": 60, east: 0 };
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

const stepsLeft = (view) => view.roll + 1 - view.trail.length;
const isAsked = ({ offers, waitingFor, seat }) => offers.length > 0 && waitingFor.includes(seat);
const isRescuing = (table) => table.view.phase === "rescuing" && isAsked(table);
const lacks = ({ view, seat }) => failing(telescopeOf(view, seat));
const mends = (table) => lacks(table).some((name) => table.view.characters[table.seat][name] > 0);

function rescuePrompt(table) {
  const { view, offers, seat } = table;
  if (!lacks(table).length) return "The telescope is saved. Carry on.";
  const helps = [
    !view.played[seat] && mends(table) && "play your character",
    lacks(table).includes("funds") && offered(offers, { kind: "privatise" }) && "privatise",
  ].filter(Boolean);
  const still = `Still no ${lacks(table).join(" or ")}`;
  return helps.length
    ? `${still}: ${helps.join(" or ")}, or it is lost.`
    : `${still}, and nothing of yours can mend that.`;
}

export function prompt(table) {
  const { view, you } = table;
  if (!isAsked(table)) return you !== null && telescopeOf(view, you).lost ? "Your telescope is lost." : nothing;
  if (view.phase === "voting") return "Vote for the tile that the telescope flies to first.";
  if (view.phase === "picking") return "Pick the tile that everyone flies to first.";
  if (view.phase === "rescuing") return rescuePrompt(table);
  if (view.phase === "moving")
    return `Fly ${counted(stepsLeft(view), view.trail.length > 1 ? "more step" : "step")}. Stop on a yellow star to discover.`;
  return lacks(table).length
    ? `Choose maintenance. With no ${lacks(table).join(" or ")} after it, all is lost.`
    : "Choose your maintenance, to end the turn.";
}

function character(table) {
  const { view, offers, seat } = table;
  const [card, move] = [view.characters[seat], { kind: "play_character" }];
  if (!card) return nothing;
  const isUseless = isRescuing(table) && lacks(table).length > 0 && !mends(table);
  const about = isUseless
    ? `It adds no ${lacks(table).join(" or ")}, so it can't save the telescope.`
    : `Your character works once, at any time. ${card.text}`;
  // A stray click mustn't spend it.
  const target = play(offered(offers, move), `Play ${card.title}: ${effect(card)}`, {
    confirm: true,
    about,
    why: move,
  });
  return html`<button class="printed character ${isUseless ? "useless" : ""}" ${target} ${piece("character", { face: String(view.played[seat]) })}>
    ${cardFace(card.title, view.played[seat] ? html`<span class="amounts">played</span>` : isUseless ? html`<span class="amounts">no rescue</span>` : figures(view, card))}
  </button>`;
}

function privatising({ view, offers, seat }) {
  const move = { kind: "privatise" };
  const about = "Once, at no funds: you get 50, and science is halved, now and in later gains.";
  return html`<button class="action-button privatise" ${play(offered(offers, move), "Privatise, for half your science", { confirm: true, about, why: move })}>
    Privatise<small>${telescopeOf(view, seat).privatised ? "done" : "at 0 funds"}</small>
  </button>`;
}

export function hand(table) {
  const { view } = table;
  const hasDiscovered = view.discovery && view.phase !== "moving" && isYellow(view, view.trail.at(-1));
  return [
    drawnCard(table, hasDiscovered ? "discovery" : "event"),
    character(table),
    view.may_privatise ? privatising(table) : nothing,
  ];
}

function die(view) {
  const spent = view.roll ? view.trail.length - 1 : Infinity;
  const pip = (cell, index) =>
    svg`<circle class=${index < spent ? "used" : ""} cx=${9 + 9 * (cell % 3)} cy=${9 + 9 * Math.floor(cell / 3)} r="3.2" />`;
  const words = view.roll
    ? `A roll of ${view.roll}: the move is that many steps, unless it meets a dead end.`
    : "The die is rolled at the start of each turn.";
  return html`<span class="die" role="img" aria-label=${words} ${explain(words)} ${piece("die", { face: view.turns })}>
    <svg viewBox="0 0 36 36"><rect x="1" y="1" width="34" height="34" rx="7" />${[...PIPS[view.roll || 5]].map(pip)}</svg>
  </span>`;
}

function arrow(table, heading) {
  const { view } = table;
  const here = view.trail.at(-1) ?? START;
  const move = ways(table).find(({ dot }) => compass(view, here, dot) === heading);
  const isBack = view.trail.length > 1 && compass(view, here, view.trail.at(-2)) === heading;
  const isOpen = view.phase === "moving" && isAsked(table) && telescopeOf(view, view.turn).launched && !isBack;
  const why = isOpen ? "No path leads that way to a free dot." : { kind: "step", dot: view.trail.at(-2) ?? START };
  return html`<button class="arrow" ${play(move, move ? wayLabel(view, move) : `Step ${heading}`, { confirm: false, why })}>
    <svg viewBox="-10 -10 20 20" role="img" aria-label=${heading}><path transform="rotate(${HEADINGS[heading]})" d="M-7 0H7M2-5 7 0 2 5" /></svg>
    <small>${move ? wayNote(view, move.dot) : ""}</small>
  </button>`;
}

function maintenance({ offers }, [work, { title, about, ...costs }]) {
  const move = { kind: "maintain", work };
  return html`<button class="work" ${play(offered(offers, move), `${title}: ${effect(costs)}`, { confirm: false, about, why: move })}>
    ${title}<small>${effect(costs).replace(", ", "\n").replace(",", "")}</small>
  </button>`;
}

function declining(table) {
  const isLast = table.view.asked.length === 1;
  const words = !lacks(table).length ? "Carry on" : isLast ? "Give up the telescope" : "Leave the rescue to the others";
  return html`<button ${play(offered(table.offers, { kind: "decline" }), words, { confirm: false, about: "You do nothing more this turn." })}>${words}</button>`;
}

export function controls(table) {
  const { view } = table;
  if (isRescuing(table)) return declining(table);
  if (view.phase === "maintaining" && isAsked(table))
    return Object.entries(WORK).map((entry) => maintenance(table, entry));
  return [die(view), Object.keys(HEADINGS).map((heading) => arrow(table, heading))];
}
