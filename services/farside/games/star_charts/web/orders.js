// The decision in hand, and the buttons for whatever isn't a hex.

import { counted, html, look, matching, nothing, offered, play, step, who } from "/v1/board.js";
import { hexName, readyScouts, steered } from "./chart.js";
import { scoutArt } from "./map.js";
import { MARKERS, icon } from "./markers.js";

const button = (move, words, kind = "") => html`<button class=${kind} ${play(move, words)}>${words}</button>`;
const panel = (heading, body = nothing) => html`<section class="card stack orders"><h2>${heading}</h2>${body}</section>`;

function vote(table) {
  const { view, offers } = table;
  const answer = (keep, words) => button(offered(offers, { kind: "vote", keep }), words);
  return panel(
    html`${icon("c")} Keep the Galactic Capital at ${hexName(view, view.ballot.cell)}?`,
    html`<p class="hint">${MARKERS.c.does} It stays only if everyone agrees.</p>
      ${offers.length
        ? html`<div class="row">${answer(true, "Keep it")}${answer(false, "Remove it")}</div>`
        : html`<p class="row">Still to vote: ${view.ballot.waiting.map((seat) => who(table, seat))}</p>`}`,
  );
}

function push(table) {
  const { astray, turn } = table.view;
  return panel(
    html`${icon("l")} ${who(table, turn)}'s scout is lost at ${hexName(table.view, astray.cell)}`,
    html`<p>${table.offers.length ? "Pick the hex that it drifts into." : html`${who(table, astray.pusher)} picks where it drifts.`}</p>`,
  );
}

function looking(table) {
  const { view, offers } = table;
  const name = hexName(view, view.looking_at);
  if (!offers.length) return panel(html`${who(table, view.turn)} looks at ${name}`);
  const marker = view.seen[view.turn][view.looking_at];
  const second = view.options.charts === "second-marker" && view.charted[view.looking_at] !== "0";
  return panel(
    marker in MARKERS ? html`${icon(marker)} ${second ? "Second marker" : "Face down"} at ${name}: ${MARKERS[marker].title}` : `The marker at ${name} has gone`,
    html`<p class="hint">Only you have seen it. Revealing it charts the hex, and can't harm this scout.</p>
      <div class="row">${button(offered(offers, { kind: "reveal" }), "Reveal it")}${button(offered(offers, { kind: "leave" }), "Leave it")}</div>`,
  );
}

function roster(table) {
  const { view, offers, seat, draft } = table;
  const each = (scout) => html`<button class="pick"
    ${look(!draft.looking && readyScouts(offers).includes(scout.number) && { scout: scout.number }, `Steer scout ${scout.number}`, { pressed: scout.number === steered(table) })}>
    <svg viewBox="-15 -15 32 32" aria-hidden="true"><g class="scout seat-${seat}">${scoutArt(seat, scout)}</g></svg>
    <small>${hexName(view, scout.cell)}</small>
  </button>`;
  return html`<div class="roster">${view.empires[seat].scouts.map(each)}</div>`;
}

function turn(table) {
  const { view, offers, seat, draft } = table;
  const [scout, { credits, technology }] = [steered(table), view.empires[seat]];
  const mayLook = scout && matching(offers, { kind: "look", scout }).length > 0;
  const hook = (move) => button(move, `Hook ${MARKERS[move.cargo].title} with scout ${move.scout}`);
  const heading = draft.looking ? "pick a marker to look at" : "pick a hex to fly to";
  return panel(
    scout ? `Scout ${scout}: ${heading}` : "No scout is left to move",
    html`${roster(table)}
      <div class="row">
        ${technology
          ? html`<button ${step(mayLook && (draft.looking ? {} : { looking: true }), "Look first", { pressed: Boolean(draft.looking) })}>Look first</button>`
          : nothing}
        ${button(offered(offers, { kind: "end_turn" }), "End turn", scout ? "" : "primary")}
      </div>
      <div class="row shop">
        <small class="muted">You have ${counted(credits, "credit")}.</small>
        ${button(offered(offers, { kind: "buy_scout" }), "Buy scout (3)")}
        ${technology ? nothing : button(offered(offers, { kind: "buy_technology" }), "Buy technology (4)")}
      </div>
      ${matching(offers, { kind: "hook" }).map(hook)}`,
  );
}

export function orders(table) {
  const { view, offers } = table;
  if (view.over) return nothing;
  if (view.ballot) return vote(table);
  if (view.astray) return push(table);
  if (view.looking_at !== null) return looking(table);
  return offers.length ? turn(table) : panel(html`${who(table, view.turn)} moves`);
}
