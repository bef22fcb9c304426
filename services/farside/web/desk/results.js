// Entering a table's result: in one click for two players, or in a form.

import { ScoredForm } from "../event/scores.js";
import { canBeDrawn, isOpen } from "../event/tables.js";
import { nameOf } from "../event/words.js";
import { Refusal } from "../shell/api.js";
import { Action, ordinal, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

/** The result at a table of two. A rank of 0 is a forfeit. */
function inWords(seats, ranks) {
  if (ranks.includes("")) return "";
  const [first, second] = ranks.map((rank) => Number(rank) || Number.POSITIVE_INFINITY);
  if (first === second) return first > 2 ? "Both forfeit" : "A draw";
  return `${nameOf(seats[first < second ? 0 : 1].entrant)} wins`;
}

/** `chosen` are ranks to start from, in seat order. */
export function resultForm(desk, shown, chosen) {
  const { round, round_name, table, seats, status, stamp } = shown;
  const places = [["", "–"], ...seats.map((_, index) => [index + 1, ordinal(index + 1)]), [0, "Forfeit"]];
  const given = chosen ?? seats.map(({ rank }) => (status === "finished" ? rank : ""));
  const row = ({ entrant, score }, seat) => html`<tr>
    <td><bdi>${nameOf(entrant)}</bdi></td>
    <td><label><span class="unseen">${nameOf(entrant)}'s place</span>${select(`rank.${seat}`, places, given[seat])}</label></td>
    <td><input name="score.${seat}" type="number" aria-label="${nameOf(entrant)}'s score" value=${seats.some((each) => each.score) ? score : ""} /></td>
  </tr>`;
  const form = new ScoredForm(seats.map(({ entrant }) => nameOf(entrant)));
  function request(values) {
    const [ranks, scores] = ["rank", "score"].map((name) => seats.map((_, seat) => values[`${name}.${seat}`]));
    const missing = ranks.indexOf("");
    if (missing >= 0) throw new Refusal("bad_request", `${nameOf(seats[missing].entrant)} has no place yet.`);
    // A ruling on a hosted match often goes against its scores.
    if (!shown.matches.length) form.check(ranks.map(Number), values);
    return { round, table, ranks: ranks.map(Number), scores: scores.map(Number) };
  }
  // Of two players, to reverse one place is to reverse the result. A draw takes a second choice.
  function swapPlaces({ target, currentTarget }) {
    const menus = [...currentTarget.querySelectorAll("select")];
    const other = menus.length === 2 && menus.includes(target) && menus.find((each) => each !== target);
    if (!other) {
      if (menus.length === 2) tell(currentTarget, menus);
      return;
    }
    if (!touched.has(other) && ["1", "2"].includes(target.value) && other.value === target.value)
      other.value = 3 - target.value;
    touched.add(target);
    tell(currentTarget, menus);
  }
  function tell(ruling, menus) {
    ruling.nextElementSibling.textContent = inWords(
      seats,
      menus.map(({ value }) => value),
    );
  }
  const touched = new Set();
  const effect = isBeingPlayed(shown) ? "This stops the match in play." : "This outranks whatever the match says.";
  desk.order({
    heading: `${round_name}, table ${table}`,
    about: `Give tied players the same place. Scores are optional, and fill in the places. ${shown.matches.length ? effect : ""}`,
    button: "Save the result",
    call: "SetResult",
    seen: stamp,
    preview: (!isOpen(shown) || Boolean(shown.note)) && "on sending",
    fields: html`<table class="ruling" @input=${form.fill} @change=${swapPlaces}><thead><tr><th>Player</th><th>Place</th><th>Score</th></tr></thead><tbody>${seats.map(row)}</tbody></table>
      ${seats.length === 2 ? html`<p class="outcome" role="status" .textContent=${inWords(seats, given)}></p>` : nothing}`,
    request,
  });
}

const isBeingPlayed = (table) => table.status === "playing" && table.matches.some(({ set_aside }) => !set_aside);

export class QuickResults {
  #desk;
  #actions = new Map();
  /** The number of the table that was last entered here, by round. */
  #last = new Map();

  constructor(desk) {
    this.#desk = desk;
  }

  #action({ round, table }) {
    const key = `${round} ${table}`;
    const send = async ({ stamp }, ranks) => {
      // The next round may be shown before the answer comes.
      this.#last.set(round, table);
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
      // So is an open table with a note, which warns of something out of the ordinary.
      if (isOpen(table) && !isBeingPlayed(table) && !table.note) this.#action(table).run(table, ranks);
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
    const pressed = ["ruled", "agreed"].includes(table.cause) && table.seats.every(({ rank }) => rank === 1);
    return this.#button(table, { ranks: [1, 1], label: "Draw", words: "Draw", pressed });
  }

  refusal(table) {
    return this.#action(table).refusal;
  }

  /** A round's last result brings on the next. Until that has a result of its own, this gives the table as it is now. */
  lastBefore({ round, tables }, read) {
    const number = this.#last.get(round - 1);
    if (!number || tables.some(({ cause }) => cause)) return null;
    const table = read("GetRound", { round: round - 1, offset: number - 1, limit: 1 }, () => null)?.tables[0];
    return table?.status === "finished" && table.seats.length === 2 ? table : null;
  }

  wayBackTo(table) {
    if (!table) return nothing;
    const words = inWords(
      table.seats,
      table.seats.map(({ rank }) => rank),
    );
    return html`<div class="notice row tight last-result">
      <p class="grow" role="status">${table.round_name}, table ${table.table}: ${words}.</p>
      <button class="slim" @click=${() => resultForm(this.#desk, table)}>Change it</button>
    </div>`;
  }
}
