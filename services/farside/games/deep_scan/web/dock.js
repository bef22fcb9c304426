// What a seat is asked, and its hand and buttons. A draft is {cards}, highest first, or {canister}.

import { counted, html, nothing, offered, piece, play, step } from "/v1/board.js";
import { canisterName, known, planetName } from "./canisters.js";
import { STAGES } from "./planets.js";

const VALUES = [1, 2, 3, 4];
const FANNED_MAX = 4;

const count = (cards, value) => cards.filter((each) => each === value).length;

/** Whether the cards are all among those of some offered navigation. */
const leadsOn = (offers, cards) =>
  offers.some((offer) => offer.cards && cards.every((card) => count(offer.cards, card) >= count(cards, card)));

/** The open stage of the seat's planet, such as "Orbit", and its number. */
function openStage({ view, seat }) {
  const planet = view.ships[seat];
  if (planet === null || view.owners[2 * planet] !== null) return [];
  const stage = view.chips[planet].length;
  return [STAGES[stage], view.planets[planet][stage]];
}

export function prompt(table) {
  const { view, offers, draft } = table;
  if (!offers.length) return nothing;
  if (view.phase === "placing") return "Choose a planet for your ship to start at.";
  if (view.choice && view.survey)
    return `Keep one canister of planet ${planetName(view.choice.planet)}, going by your scans.`;
  if (view.choice) return `Keep one canister of planet ${planetName(view.choice.planet)}. The other is given away.`;
  if ("canister" in draft) return `Choose how to scan ${canisterName(draft.canister)}.`;
  if (draft.cards) {
    const whole = offered(offers, { kind: "navigate", cards: draft.cards });
    return whole
      ? `Those cards reach ${openStage(table)[0]}. Press Navigate.`
      : `Add cards to reach ${openStage(table).join(" ")}.`;
  }
  const ways = [
    "fly",
    offered(offers, { kind: "surface_scan" }) && "scan",
    offered(offers, { kind: "navigate" }) && "play cards",
  ];
  return `${counted(view.actions_left, "action")} left: ${ways.filter(Boolean).join(", ")} or research.`;
}

/** Cards of one value lie in one pile, so that a hand of any size fits and no card moves under a finger. */
function pile({ view, offers, draft, seat }, value) {
  const picked = draft.cards ?? [];
  const [held, taken] = [count(view.hands[seat], value), count(picked, value)];
  const more = [...picked, value].sort().reverse();
  const fewer = picked.filter((each) => each !== value);
  const adds = taken < held && leadsOn(offers, more);
  const next = adds ? { cards: more } : taken && (fewer.length ? { cards: fewer } : {});
  const target = step(next, adds || !taken ? `Pick a ${value}` : `Put back the ${value}s`, {
    pressed: taken > 0,
    about: `You hold ${held || "none"}. Cards that add up to your planet's open number take it.`,
    why: held ? { kind: "navigate", cards: more } : `You hold no ${value}s. Research draws a card.`,
  });
  const card = (_, place) =>
    html`<span class="nav-card" .style=${`--under: ${Math.min(FANNED_MAX - 1, held - 1 - place)}`}></span>`;
  return html`<button class="pile value-${value} ${held ? "" : "none"}" ${target} ${piece(`pile-${value}`, { face: held })}>
    ${Array.from({ length: held }, card)}<b>${value}</b>
    <small>${taken ? `${taken} of ${held}` : held ? `×${held}` : ""}</small>
  </button>`;
}

export function hand(table) {
  const cards = table.draft.cards ?? [];
  const [stage, number] = openStage(table);
  const move = { kind: "navigate", cards };
  const target = play(
    offered(table.offers, move),
    `Navigate to ${stage ?? "a planet"}${cards.length ? ` with ${cards.join(", ")}` : ""}`,
    {
      confirm: false,
      about: "Takes Orbit, then Atmosphere, then Surface, which collects the canisters.",
      why:
        !cards.length && offered(table.offers, { kind: "navigate" })
          ? `First pick cards that add up to ${number}.`
          : move,
    },
  );
  return html`${VALUES.map((value) => pile(table, value))}
    <button class="action-button navigate ${offered(table.offers, move) ? "primary" : ""}" ${target}>
      Navigate<small>${stage ? `${stage} ${number}` : "with cards"}</small>
    </button>`;
}

/** A button for a whole move. While the move isn't offered, the button asks the server why. */
const action = (offers, move, label, [words, note], about) =>
  html`<button ${play(offered(offers, move), label, { confirm: false, about, why: move })}>${words}<small>${note}</small></button>`;

export function controls({ view, offers, draft, seat }) {
  if (offered(offers, { kind: "keep" })) {
    const keep = (move) => {
      const [name, inside] = [canisterName(move.canister), known(view, move.canister)];
      return action(
        offers,
        move,
        `Keep ${name} (${inside})`,
        [`Keep ${name}`, inside],
        "The other goes to your rival.",
      );
    };
    return offers.map(keep);
  }
  if ("canister" in draft) {
    const [{ canister }, name] = [draft, canisterName(draft.canister)];
    return [
      action(
        offers,
        { kind: "surface_scan", canister },
        `Surface scan ${name}`,
        ["Surface scan", view.survey ? "count, draw 1 · 1 action" : "count cubes · 1 action"],
        `Only you learn how many cubes it holds.${view.survey ? " You also draw a card." : ""}`,
      ),
      action(
        offers,
        { kind: "deep_scan", canister },
        `Deep scan ${name}`,
        ["Deep scan", view.survey ? "see both, draw 2 · 2 actions" : "see cubes · 2 actions"],
        view.survey ? "Only you see the cubes of both canisters. You also draw two cards." : "Only you see its cubes.",
      ),
    ];
  }
  const scan = (side) => {
    const canister = 2 * (view.ships[seat] ?? 0) + side;
    const [move, name] = [{ kind: "surface_scan", canister }, view.ships[seat] === null ? "" : canisterName(canister)];
    const target = step(offered(offers, move) && { canister }, `Scan ${name} (${known(view, canister)})`, {
      about: "Count its cubes, or look inside.",
      why: move,
    });
    return html`<button ${target}>Scan ${name}<small>${name ? known(view, canister) : `${side ? "second" : "first"} canister`}</small></button>`;
  };
  return [
    scan(0),
    scan(1),
    action(offers, { kind: "research" }, "Research: draw a card", ["Research", "draw a card"], "It takes one action."),
  ];
}
