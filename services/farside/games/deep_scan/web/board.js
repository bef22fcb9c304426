// Deep Scan's board: the nine planets as the map, the hand and the actions in the dock, and each seat's haul.

import { counted, explain, html, nothing, piece, regions, who } from "/v1/board.js";
import { canister, canisterName, known, planetName, worth } from "./canisters.js";
import { controls, hand, prompt } from "./dock.js";
import { planets } from "./planets.js";

const owned = (view, seat) => [...view.owners.keys()].filter((each) => view.owners[each] === seat);

function haul(table, seat) {
  const { view } = table;
  const cards = seat !== table.seat && view.hands[seat].toSorted().join(" ");
  const shelved = (each) => html`<svg viewBox="-24 -38 48 76" role="img" aria-label="${canisterName(each)}: ${known(view, each)}"
    ${piece(`canister-${each}`)} ${explain(worth(view, each))}>${canister(view, each)}</svg>`;
  return html`<li>
    <div class="owner">${who(table, seat)}<small class="muted">${cards ? `holds ${cards}` : `${counted(view.hand_sizes[seat], "card")} in hand`}</small></div>
    <div class="haul">${owned(view, seat).length ? owned(view, seat).map(shelved) : html`<small class="muted">None yet</small>`}</div>
  </li>`;
}

const openingHands = ({ ships }) => ships.map((_, seat) => 3 + seat * (ships.length === 2 ? 2 : 1)).join(", ");

const details = (table) => html`
  <h2>Canisters collected</h2>
  <ul class="hauls">${table.players.map((_, seat) => haul(table, seat))}</ul>
  <p class="key">
    <span><i class="white"></i>2 points</span><span><i class="green"></i>1 point</span>
    <span><i class="black"></i>1 point, if you have the most</span>
  </p>
  ${table.view.survey ? html`<p class="muted">Survey: a scan also draws a card for each action, and a deep scan opens both canisters. A shared pair is picked from without a look.</p>` : nothing}
  ${table.view.staggered_hands ? html`<p class="muted">Opening hands, by seat: ${openingHands(table.view)} cards.</p>` : nothing}
`;

function seatLine({ view }, seat) {
  const [count, cards] = [owned(view, seat).length, view.hand_sizes[seat]];
  const words = `${counted(count, "canister")} collected, and ${counted(cards, "card")} in hand.`;
  return html`<span class="tally" role="img" aria-label=${words} ${explain(words)} ${piece(`seat-${seat}`)}>
    <i class="can"></i>${count}<i class="held"></i>${cards}
  </span>`;
}

function moment(table, event) {
  const { kind, planet, owners } = event;
  if (kind === "contents_seen" && !table.view.choice) {
    const at = `canister-${event.canister}`;
    if (table.view.survey) {
      const pair = [event.canister - 1, event.canister];
      const why = pair.map((each) => `${canisterName(each)}: ${known(table.view, each)}.`).join(" ");
      // Both canisters are seen at once, and make one moment.
      return event.canister % 2 ? { at, title: `Inside ${pair.map(canisterName).join(" and ")}`, why } : null;
    }
    return { at, title: `Inside ${canisterName(event.canister)}`, why: `${known(table.view, event.canister)}.` };
  }
  if (kind !== "collected") return null;
  const [first, second] = owners.map((seat) => who(table, seat));
  const [left, right] = [2 * planet, 2 * planet + 1].map(canisterName);
  return {
    at: `planet-${planet}`,
    tone: owners.includes(table.seat) ? "good" : "",
    title: `A landing on planet ${planetName(planet)}`,
    why:
      owners[0] === owners[1]
        ? html`${first} had it alone, and takes both canisters.`
        : html`It was shared, so ${first} takes ${left} and ${second} takes ${right}.`,
  };
}

/** A hint comes with no draft, so its cards or its canister are shown as picked. */
function withPicks(table) {
  const { kind, cards, canister } = table.preview ?? {};
  if (Object.keys(table.draft).length || !(cards || kind?.endsWith("_scan"))) return table;
  return { ...table, draft: cards ? { cards } : { canister } };
}

export default function board(given) {
  const table = withPicks(given);
  const { view, seat, events } = table;
  const round = view.round_limit - view.round < 20 ? `Round ${view.round} of ${view.round_limit}` : `Round ${view.round}`;
  return regions({
    goal: "Land on planets to collect the best canisters of cubes.",
    status: view.round ? `${round} · deck ${view.deck_size}${view.survey ? " · survey" : ""}` : "Setting out",
    prompt: prompt(table),
    map: planets(table),
    focus: seat === null ? null : { at: [`ship-${seat}`, `planet-${view.ships[seat]}`, `number-${view.ships[seat]}-1`] },
    hand: seat === null ? nothing : hand(table),
    controls: seat === null ? nothing : controls(table),
    seat: (each) => seatLine(table, each),
    details: details(table),
    moments: events.map((event) => moment(table, event)),
    // Every turn starts with these, so they would crowd out the moves. The prompt and the hand tell as much.
    news: (line) => (/( to play|draws 1 card|hand: \d)\.$/.test(line) ? null : line),
  });
}
