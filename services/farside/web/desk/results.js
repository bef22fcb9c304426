// Entering a table's result: in one click for two players, or in a form.

import { canBeDrawn, isOpen } from "../event/tables.js";
import { nameOf } from "../event/words.js";
import { Refusal } from "../shell/api.js";
import { Action, ordinal, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

/** `chosen` are ranks to start from, in seat order. */
export function resultForm(desk, shown, chosen) {
  const { round, round_name, table, seats, status, stamp } = shown;
  const places = [["", "–"], ...seats.map((_, index) => [index + 1, ordinal(index + 1)]), [0, "Forfeit"]];
  const decided = status === "finished";
  const row = ({ entrant, rank, score }, seat) => html`<tr>
    <td><bdi>${nameOf(entrant)}</bdi></td>
    <td><label><span class="unseen">${nameOf(entrant)}'s place</span>${select(`rank.${seat}`, places, chosen?.[seat] ?? (decided ? rank : ""))}</label></td>
    <td><input name="score.${seat}" type="number" aria-label="${nameOf(entrant)}'s score" value=${seats.some((each) => each.score) ? score : ""} /></td>
  </tr>`;
  function request(values) {
    const [ranks, scores] = ["rank", "score"].map((name) => seats.map((_, seat) => values[`${name}.${seat}`]));
    const missing = ranks.indexOf("");
    if (missing >= 0) throw new Refusal("bad_request", `${nameOf(seats[missing].entrant)} has no place yet.`);
    return { round, table, ranks: ranks.map(Number), scores: scores.map(Number) };
  }
  const effect = isBeingPlayed(shown) ? "This stops the match in play." : "This outranks whatever the match says.";
  desk.order({
    heading: `${round_name}, table ${table}`,
    about: `Give tied players the same place. Scores are optional. ${shown.matches.length ? effect : ""}`,
    button: "Save the result",
    call: "SetResult",
    seen: stamp,
    preview: !isOpen(shown) && "on sending",
    fields: html`<table class="ruling"><thead><tr><th>Player</th><th>Place</th><th>Score</th></tr></thead><tbody>${seats.map(row)}</tbody></table>`,
    request,
  });
}

const isBeingPlayed = (table) => table.status === "playing" && table.matches.some(({ set_aside }) => !set_aside);

export class QuickResults {
  #desk;
  #actions = new Map();
  /** What was last entered here, by round. */
  #last = new Map();
  #correct;

  constructor(desk) {
    this.#desk = desk;
    this.#correct = new Action(async ({ round, table }) => {
      const { tables } = await desk.view.ask("GetRound", { round });
      resultForm(desk, tables[table - 1]);
    }, desk.view.draw);
  }

  #action({ round, table }) {
    const key = `${round} ${table}`;
    const send = async ({ stamp, round_name }, ranks, words) => {
      // The next round may be shown before the answer comes.
      this.#last.set(round, { round, table, words: `You entered “${words}” for ${round_name}, table ${table}.` });
      await this.#desk.send("SetResult", { round, table, ranks, seen: stamp }).catch((refusal) => {
        this.#last.delete(round);
        throw refusal;
      });
    };
    if (!this.#actions.has(key)) this.#actions.set(key, new Action(send, this.#desk.view.draw));
    return this.#actions.get(key);
  }

  #button(table, { ranks, label, words, pressed }) {
    const click = ({ detail }) => {
      // The second half of a double click might land on the next round.
      if (detail > 1) return;
      // To change a result or to stop a match can't be undone by a click, so those are asked about.
      if (isOpen(table) && !isBeingPlayed(table)) this.#action(table).run(table, ranks, words);
      else resultForm(this.#desk, table, ranks);
    };
    return html`<button class="slim quick" aria-label="${words}: table ${table.table}" aria-pressed=${pressed} @click=${click}>${label}</button>`;
  }

  win(table, seat) {
    const ranks = table.seats.map((each) => (each === seat ? 1 : 2));
    return this.#button(table, { ranks, label: "Wins", words: `${nameOf(seat.entrant)} wins`, pressed: seat.won });
  }

  draw(table) {
    if (!canBeDrawn(table)) return nothing;
    const pressed = table.cause === "ruled" && table.seats.every(({ rank }) => rank === 1);
    return this.#button(table, { ranks: [1, 1], label: "Draw", words: "Draw", pressed });
  }

  refusal(table) {
    return this.#action(table).refusal;
  }

  /** A round's last result brings on the next, so there is a way back to it from there. */
  lastBefore({ round }) {
    const last = this.#last.get(round - 1);
    if (!last) return nothing;
    return html`<div class="notice row tight last-result">
        <p class="grow" role="status">${last.words}</p>
        <button class="slim" @click=${() => this.#correct.run(last)}>Change it</button>
      </div>
      ${this.#correct.refusal}`;
  }
}
