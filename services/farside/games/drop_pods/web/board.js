// Drop Pods' board: the map or the cards on the stage, and the stock and the buttons of the step in the dock.

import { html, nothing, regions, who } from "/v1/board.js";
import { deck } from "./cards.js";
import { controls, hand, podMenu, prompt, showsCards, tradeForm } from "./decisions.js";
import { steeredTug } from "./flights.js";
import { inWords, RESOURCES } from "./goods.js";
import { map } from "./map.js";
import { details, seatLine } from "./systems.js";

const LIMIT_SHOWN_ROUNDS = 10;

const lastRound = (view) => Math.min(view.last_round ?? Infinity, view.options.round_limit);

function status(view) {
  if (!view.round) return "Loading the warp bag";
  return `Round ${view.round}${lastRound(view) - view.round < LIMIT_SHOWN_ROUNDS ? ` of ${lastRound(view)}` : ""}`;
}

function moment(table, event) {
  const { view, seat } = table;
  const weapons = (each) => view.systems[each].weapons;
  const own = event.seat === seat;
  switch (event.kind) {
    case "stole":
      return {
        at: `pod-${event.pod}`,
        tone: own ? "good" : event.victim === seat ? "bad" : "",
        title: `Pod ${event.pod} is stolen`,
        why: html`${who(table, event.seat)} takes it from ${who(table, event.victim)}, with weapons ${weapons(event.seat)} against ${weapons(event.victim)}.`,
      };
    case "cargo_seen":
      // Among the cards it has a place of its own, and a moment would cover what there is to buy.
      return !showsCards(table) && { tone: own ? "good" : "", title: `Pod ${event.pod} is opened`, why: `It holds ${inWords(event.cargo)}.` };
    case "trade_answered": {
      const { seat: trader, give, want } = view.trade;
      if (!event.accepted) return trader === seat && { title: "No trade", why: html`${who(table, event.seat)} declines.` };
      return { title: "A trade", why: html`${who(table, trader)} gives ${who(table, event.seat)} ${inWords(give)} for ${inWords(want)}.` };
    }
    case "start_marker_taken":
      return { title: "The Nebula theater", why: html`${who(table, event.seat)} will start the next round.` };
    case "ran_out":
      return { title: `The supply is out of ${RESOURCES[event.resource].many}`, why: `Round ${lastRound(view)} is the last.` };
    case "round_started":
      return event.round === lastRound(view) && { title: "The last round", why: "Only cards score, so deliver now." };
  }
}

function scene(table) {
  const { view, offers, draft } = table;
  if (showsCards(table)) return { stage: deck(table) };
  if (offers.length && view.step === "trade") return { stage: tradeForm(table) };
  return "cell" in draft ? { stage: podMenu(table) } : { map: map(table) };
}

export default function board(given) {
  // A hint comes with no draft, so its cargo is shown as picked.
  const table = given.preview?.kind === "load" ? { ...given, draft: { cargo: given.preview.cargo } } : given;
  const { view, seat, events } = table;
  const tug = steeredTug(table) ?? events.findLast((event) => event.tug)?.tug ?? 1;
  return regions({
    ...scene(table),
    goal: "Tow pods home to buy cards. Most points wins.",
    status: status(view),
    prompt: prompt(table),
    focus: { at: `tug-${view.turn}-${tug}`, cell: view.tugs[view.turn][tug - 1]?.cell },
    hand: seat === null ? nothing : hand(table),
    controls: seat === null ? nothing : controls(table),
    seat: (each) => seatLine(table, each),
    details: details(table),
    moments: events.map((event) => moment(table, event)),
  });
}
