// What a seat is asked, its scouts, and the buttons for whatever isn't a hex. A draft is {scout}, perhaps with {looking}.

import { html, matching, nothing, offered, play, step } from "/v1/board.js";
import { fightAwaits, hexName, readyScouts, steered } from "./chart.js";
import { scoutArt } from "./map.js";
import { MARKERS } from "./markers.js";

const BERTHS = 6;
const BERTHS_SHOWN_MAX = 7;

/** What the steered scout can hook, or else what the first that can hook anything can. */
function hooks(table) {
  const all = matching(table.offers, { kind: "hook" });
  const { scout } = all.find((move) => move.scout === steered(table)) ?? all[0] ?? {};
  return all.filter((move) => move.scout === scout);
}

export function prompt(table) {
  const { view, offers, draft } = table;
  const yours = offers.length > 0;
  if (view.ballot) return `Keep the Galactic Capital at ${hexName(view, view.ballot.cell)}?${yours ? " All must agree." : ""}`;
  if (view.astray) return yours ? "A rival's scout is lost. Push it into a hex." : "A lost scout is being pushed.";
  if (view.looking_at !== null) {
    const [name, marker] = [hexName(view, view.looking_at), MARKERS[view.seen[view.turn][view.looking_at]]];
    return yours ? `You see ${marker?.title ?? "nothing"} at ${name}. Reveal it?` : `Looking at ${name}.`;
  }
  if (!yours) return nothing;
  const [scout, [hook]] = [steered(table), hooks(table)];
  const flies = readyScouts(offers).includes(scout);
  if (draft.looking) return `Choose a dark hex for scout ${scout} to look at.`;
  if (hook) return `Hook the ${MARKERS[hook.cargo].title}, or ${flies ? `fly scout ${scout}` : "end your turn"}.`;
  if (flies) return `Choose a dashed hex for scout ${scout} to fly to.`;
  return offers.length > 1 ? "Spend credits, or end your turn." : "Your scouts are done. End your turn.";
}

function berth(table, scout) {
  const { view, offers, seat } = table;
  const { number, cell, cargo } = scout;
  const [acts, chosen] = [matching(offers, { scout: number }).length > 0, number === steered(table)];
  const done = view.turn === seat && view.moved.includes(number);
  const target = step(acts && { scout: number }, `Steer scout ${number}`, {
    pressed: chosen,
    about: cargo ? `It tows the ${MARKERS[cargo].title} home, one hex a turn.` : "It flies two hexes a turn, or one into the uncharted.",
    why: done || !offers.length || view.astray || view.ballot || view.looking_at !== null ? { kind: "fly", scout: number, cell } : "It has nowhere to go.",
  });
  return html`<button class="berth" ${target}>
    <svg viewBox="-19 -16 40 32" aria-hidden="true"><g class="scout seat-${seat} ${done ? "done" : ""}">${scoutArt(seat, scout, true)}</g></svg>
    <small>${hexName(view, cell)}</small>
  </button>`;
}

/** Each scout keeps its berth, and the last free one buys another. */
export function roster(table) {
  const { view, offers, seat } = table;
  const { scouts } = view.empires[seat];
  // Pirates can swell a fleet past what fits, and then those that can act come first.
  if (scouts.length >= BERTHS || scouts.at(-1)?.number > BERTHS) {
    const idle = ({ number }) => scouts.length > BERTHS_SHOWN_MAX && !matching(offers, { scout: number }).length;
    const shown = scouts.toSorted((a, b) => idle(a) - idle(b)).slice(0, BERTHS_SHOWN_MAX);
    return [shown.map((scout) => berth(table, scout)), scouts.length < BERTHS ? purchase(offers) : nothing];
  }
  const berths = Array.from({ length: BERTHS }, (_, index) => scouts.find(({ number }) => number === index + 1));
  const free = (index) => (index === berths.lastIndexOf(undefined) ? purchase(offers) : html`<span class="berth"></span>`);
  return berths.map((scout, index) => (scout ? berth(table, scout) : free(index)));
}

function purchase(offers) {
  const move = { kind: "buy_scout" };
  const about = "It starts at your home world, and can fly at once.";
  return html`<button class="berth buy" ${play(offered(offers, move), "Buy a scout for 3 credits", { about, why: move })}>Buy<small>scout 3¢</small></button>`;
}

/** A button for a whole move. While the move isn't offered, the button asks the server why. */
function action({ offers }, move, label, [words, note], { primary, ...options }) {
  const legal = offered(offers, move);
  return html`<button class=${legal && primary ? "primary" : ""} ${play(legal, label, { confirm: false, why: move, ...options })}>${words}<small>${note}</small></button>`;
}

function technology(table) {
  const { view, offers, draft, seat } = table;
  const about = "Each scout may first see one marker next to it in private, and reveal it unharmed.";
  if (!view.empires[seat].technology) {
    return action(table, { kind: "buy_technology" }, "Buy technology for 4 credits", ["Technology", "look first · 4¢"], { about, confirm: undefined });
  }
  const scout = steered(table);
  const mayLook = scout && matching(offers, { kind: "look", scout }).length;
  const refused = !offers.length || [...view.looked, ...view.moved].includes(scout);
  const target = step(mayLook && (draft.looking ? { scout } : { scout, looking: true }), "Look first", {
    pressed: Boolean(draft.looking),
    about,
    why: refused ? { kind: "look", scout: scout ?? 1, cell: view.home_worlds[seat] } : scout ? `No uncharted hex is next to scout ${scout}.` : "A scout looks before it flies, and all of yours have flown.",
  });
  return html`<button ${target}>Look first<small>at a marker</small></button>`;
}

function hooking(table) {
  const about = "It ends the scout's move. Tow it home, one hex a turn, to score.";
  const hook = (move) => {
    const { title } = MARKERS[move.cargo];
    return action(table, move, `Hook the ${title} with scout ${move.scout}`, ["Hook", title], { about, primary: true });
  };
  const why = table.offers.length ? "A scout that tows nothing must first stop at Minerals or a Space Wreck." : { kind: "end_turn" };
  return hooks(table).length ? hooks(table).map(hook) : html`<button ${play(null, "Hook", { about, why })}>Hook<small>cargo</small></button>`;
}

export function controls(table) {
  const { view, offers } = table;
  const answer = (move, words, note, about) => action(table, move, words, [words, note], { about });
  if (view.ballot) {
    return [
      answer({ kind: "vote", keep: false }, "Remove it", "one vote is enough", "The hex stays as it was."),
      answer({ kind: "vote", keep: true }, "Keep it", "no fights, 1¢ a round", MARKERS.c.does),
    ];
  }
  if (view.looking_at !== null && offers.length) {
    return [
      answer({ kind: "leave" }, "Leave it", "only you know", "It stays face down, for whoever enters."),
      answer({ kind: "reveal" }, "Reveal it", "chart it unharmed", "It charts the hex, and can't harm this scout."),
    ];
  }
  const waiting = readyScouts(offers).length;
  return html`${technology(table)}${hooking(table)}
    ${action(table, { kind: "end_turn" }, "End turn", ["End turn", waiting ? `${waiting} can still fly` : fightAwaits(table) ? "a fight follows" : "no fight"], {
      about: "Scouts that share a hex with an enemy then fight.",
      primary: !waiting && !hooks(table).length,
      confirm: waiting ? undefined : false,
    })}`;
}
