// Hubble's board: the sky as the map, the sliders above it, and the turn's cards and buttons in the dock.

import { badge, explain, html, nothing, regions, who } from "/v1/board.js";
import { cardInFull, characterLine, effect, failing, sliders } from "./cards.js";
import { controls, hand, prompt, WORK } from "./dock.js";
import { tileLetter } from "./geometry.js";
import { sky, telescopeKey, telescopeOf, wayKey, ways } from "./sky.js";

const TELESCOPE_PX = 27;

const isTeam = (view) => view.mode === "cooperative";

function scoreCard(table) {
  const { view, preview } = table;
  const seat = table.seat ?? view.turn;
  const coming = { maintain: WORK[preview?.work], play_character: view.characters[seat] }[preview?.kind];
  const halves = preview?.kind === "play_character" && telescopeOf(view, seat).privatised;
  const gains = halves ? { ...coming, science: Math.floor((coming.science ?? 0) / 2) } : coming;
  return html`${isTeam(view) ? nothing : badge(seat)}${sliders(telescopeOf(view, seat), gains)}`;
}

function seatLine(table, seat) {
  const { view } = table;
  if (isTeam(view)) {
    const card = view.characters[seat];
    const words = view.played[seat] ? "card played" : card ? `card: ${effect(card)}` : "1 card";
    return html`<span ${explain(`Character: ${characterLine(table, seat)}.`)}>${words}</span>`;
  }
  const { lost, sliders: { health, funds, science } } = view.telescopes[seat];
  const words = `Health ${health}, funds ${funds}, science ${science}.`;
  const others = view.telescopes.length > 3 ? nothing : html`<b class="health">${health}</b> <b class="funds">${funds}</b>`;
  return lost ? "lost" : html`<span class="tally" role="img" aria-label=${words} ${explain(words)}>${others} <b class="science">${science}</b></span>`;
}

function details(table) {
  const { view, players } = table;
  const place = view.turned.at(-1);
  const holder = (_, seat) => html`<li>
    ${who(table, seat)} <small class="muted">${telescopeOf(view, seat).lost ? "telescope lost" : characterLine(table, seat)}</small>
    ${isTeam(view) || seat === table.seat ? nothing : sliders(view.telescopes[seat])}
  </li>`;
  return html`<div tabindex="0" role="group" aria-label="Cards and players">
    ${cardInFull(table, "event")} ${cardInFull(table, "discovery")}
    ${place === undefined
      ? nothing
      : html`<p class="entry target"><small class="muted">Tile ${tileLetter(place)}</small><strong>${view.tiles[place].name}</strong><small>${view.tiles[place].text}</small></p>`}
    <ul class="holders">${players.map(holder)}</ul>
  </div>`;
}

function moment(table, event) {
  const { view } = table;
  const { kind, seat, card } = event;
  if (kind === "tile_turned") {
    return { at: `tile-${event.place}`, title: event.tile.name, why: `Tile ${view.turned.indexOf(event.place) + 1} of ${view.hexes} is turned.` };
  }
  if (seat === undefined) return null;
  const isOurs = isTeam(view) || seat === table.seat;
  const telescope = isTeam(view) ? "The telescope" : seat === table.you ? "Your telescope" : html`${who(table, seat)}'s telescope`;
  const told = (title, why, tone) => ({ at: telescopeKey(view, seat), title, why, tone: isOurs ? tone : "" });
  const whose = seat === table.seat ? nothing : html`${who(table, seat)}: `;
  if (kind === "card_drawn") {
    // Every turn has an event, so those of rivals would crowd out the seat's own.
    if (event.deck === "event" && !isOurs && table.seat !== null) return null;
    const isGain = [card.health, card.funds, card.science].some((amount) => amount > 0);
    return told(`${event.deck === "event" ? "Event" : "Discovery"}: ${card.title}`, html`${whose}${effect(card)}.`, isGain ? "good" : "bad");
  }
  if (kind === "character_played") return told(card.title, html`Played by ${who(table, seat)}: ${effect(card)}.`, "good");
  if (kind === "head_start_given" && seat === table.you) return told("Head start", `You play late in the round: +${event.science} science.`, "good");
  if (kind === "privatised") return told("Privatised", html`${telescope} gets 50 funds, and its science is halved.`, "");
  if (kind === "fined") return told("No science to show", html`${telescope} loses 5 funds.`, "bad");
  if (kind === "warning_set" && event.warned.length) {
    return told(`No ${event.warned.join(" or ")}`, html`${telescope} has one more turn to put that right.`, "bad");
  }
  if (kind !== "telescope_lost") return null;
  return told(html`${telescope} is lost`, `It had no ${failing(telescopeOf(view, seat)).join(" or ")} for two turns in a row.`, "bad");
}

/** The sliders and the cards' stories are on the board already. */
const news = (line) =>
  line
    .replace(/ Health \d+, funds \d+, science \d+\.$/, "")
    .replace(/^(\{\d+\} (?:draws|plays) .*?\(.*?\)\.) .*/, "$1")
    .replace(/ draws the (event|discovery) /, " draws ")
    .replace(/^(Tile . is turned over: .*?\.) .*/, "$1")
    .replace(/ Last chance for a rescue: .*/, " Last chance!")
    .replace(/^Face down: .*/, "The tiles are dealt.");

/** A phone comes close at the seat's own roll, which a page that opens in mid-flight is told too, and then follows whoever flies. */
function focus(table) {
  const { view, seat, events } = table;
  if (!view.round || view.phase === "over") return { at: null };
  const hasRolled = view.trail.length === 1 || events.some(({ kind }) => kind === "rolled");
  const size = seat === view.turn && hasRolled ? TELESCOPE_PX : 0;
  return { at: [telescopeKey(view, view.turn), ...ways(table).map(wayKey)], size, dot: view.trail.at(-1) };
}

export default function board(table) {
  const { view, seat, events } = table;
  const round = view.round_limit - view.round < 20 ? `Round ${view.round}/${view.round_limit}` : `Round ${view.round}`;
  return regions({
    goal: isTeam(view) ? "Together, turn over every tile or reach 100 science." : "Reach 100 science, or have most when the last tile turns.",
    status: view.round ? `${round} · ${view.turned.length}/${view.hexes} tiles` : "Before the launch",
    prompt: prompt(table),
    bar: scoreCard(table),
    map: sky(table),
    focus: focus(table),
    hand: seat === null ? nothing : hand(table),
    controls: seat === null ? nothing : controls(table),
    dock: 6.5,
    seat: (each) => seatLine(table, each),
    details: details(table),
    moments: events.map((event) => moment(table, event)),
    news,
  });
}
