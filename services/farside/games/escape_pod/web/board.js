// Escape Pod's board: the ship, the latest narration and the crew on the stage, and one-tap actions in the dock.

import { explain, html, nothing, piece, regions, who } from "/v1/board.js";
import { crew, deathOf, isRunning, seatLine } from "./crew.js";
import { controls, hand, prompt } from "./dock.js";
import { POD_NAMES, ship } from "./ship.js";

export const oneTap = true;

// Not "pods left": as a rule, another pod takes the place of one that leaves empty.
const room = ({ tokens }) => `${tokens || "No"} more can escape`;

function narration(table) {
  const { view } = table;
  const { last, phase } = view;
  if (phase === "over") return "The ship has blown up.";
  if (phase === "wrecked") return html`The ship has blown up. ${who(table, view.to_start[0])} goes first on the next.`;
  if (phase === "picking") return html`${who(table, view.current)} has escaped, and picks who is next.`;
  if (last) return html`${who(table, last.seat)} <q>${last.action.words}</q>`;
  if (phase === "between" && !view.pod && view.ship > 1) {
    return html`A new ship, and full tanks. ${who(table, view.current)} goes first.`;
  }
  if (phase === "between") return html`${who(table, view.current)} is next.`;
  return html`Pod ${POD_NAMES[view.pod - 1]} is counting down. <span class="call">Run, ${who(table, view.current)}!</span>`;
}

function stage(table) {
  const { view, players } = table;
  const pods = Array.from({ length: players.length - 1 }, (_, each) => html`<i class=${each < view.tokens ? "full" : ""}></i>`);
  const about = `${room(view)}, and then the ship blows up. ${view.options.pods_leave_empty ? "Every launch counts." : "An empty launch doesn't count."}`;
  const blocked = view.phase === "turn" && view.last?.action.kind === "throw_obstacle";
  return html`<div class="space scene">
    <div class="outside">
      ${ship(table)}
      ${isRunning(table) && view.tanks[table.seat] ? html`<small class="sabotage">Destroy: spend a tank to take one of theirs.</small>` : nothing}
      <span class="pods" role="img" aria-label=${about} ${explain(about)} ${piece("pods")}>${pods}</span>
    </div>
    <p class="narration ${blocked ? "blocked" : ""} ${view.last?.action.words.length > 70 ? "long" : ""}" aria-live="polite"><span>${narration(table)}</span></p>
    ${crew(table)}
  </div>`;
}

function death(table, seat) {
  const why = deathOf(table, seat);
  return {
    at: `crew-${seat}`,
    tone: "bad",
    title: seat === table.you ? "You died" : html`${who(table, seat)} dies`,
    why: `${why[0].toUpperCase()}${why.slice(1)}.`,
  };
}

function moment(table, event) {
  const { kind, seat, action } = event;
  if (kind === "launched" && event.escaped) {
    const title = seat === table.you ? "You escaped!" : html`${who(table, seat)} escapes`;
    return { at: `crew-${seat}`, tone: "good", title, why: "Inside the pod, with no obstacle standing." };
  }
  if (kind === "launched") return death(table, seat);
  if (kind === "ship_destroyed" && event.left_aboard.includes(table.seat)) return death(table, table.seat);
  if (kind === "ship_destroyed" && event.left_aboard.length) {
    return { tone: "bad", title: "The ship blows up", why: `No pod was left for ${event.left_aboard.length} of the crew.` };
  }
  if (action?.kind !== "destroy_tank") return null;
  const mine = action.target === table.you;
  return {
    at: `crew-${action.target}`,
    tone: mine ? "bad" : "",
    title: mine ? "You lose a tank" : html`${who(table, action.target)} loses a tank`,
    why: html`${who(table, seat)} spent one to destroy it.`,
  };
}

export default function board(table) {
  const { view, seat, events } = table;
  const secret = view.deadline_ms ? ` · ${(view.deadline_ms / 1000).toFixed(1)} s turn` : "";
  const several = view.options.everyone_starts;
  const ships = several ? `Ship ${view.ship} of ${view.ship + view.to_start.length} · ` : "";
  return regions({
    goal: `Be inside a pod, with no obstacle standing, when it launches.${several ? " The most escapes win." : ""}`,
    status: ships + (["wrecked", "over"].includes(view.phase) ? "Blown up" : room(view)) + secret,
    turn: view.phase === "turn" ? view.current : null,
    prompt: prompt(table),
    stage: stage(table),
    hand: seat === null ? nothing : hand(table),
    controls: seat === null ? nothing : controls(table),
    seat: (each) => seatLine(table, each),
    moments: events.map((event) => moment(table, event)),
    // The stage shows the narration and the dead, either of which may be too long for the news.
    news: (line) => line.replace(/: ".*| with .* aboard\.$/, "."),
  });
}
