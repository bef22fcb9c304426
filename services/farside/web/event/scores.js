// Places that follow the scores, in a form whose fields are `rank.SEAT` and `score.SEAT`.

import { Refusal } from "../shell/api.js";

const numberIn = (value) => ((value ?? "") === "" ? null : Number(value));

/** The seats that played, or none unless each has a score. A rank of 0 is a forfeit, and null is none yet. */
function scored(ranks, scores) {
  const seats = [...ranks.keys()].filter((seat) => ranks[seat] !== 0);
  return seats.every((seat) => scores[seat] !== null) ? seats : [];
}

/** -1 if the winner has the lowest score, as in golf. Two players' scores can't show that. */
function direction(seats, ranks, scores) {
  const lowest = Math.min(...seats.map((seat) => scores[seat]));
  const last = seats.filter((seat) => scores[seat] === lowest);
  return seats.length > 2 && last.length < seats.length && last.some((seat) => ranks[seat] === 1) ? -1 : 1;
}

/** Seats without a rank take the places that are left, in the order of their scores. */
export function completed(ranks, scores) {
  const seats = scored(ranks, scores);
  const sign = direction(seats, ranks, scores);
  const open = seats.filter((seat) => ranks[seat] === null);
  const free = seats.map((_, index) => index + 1).filter((place) => !ranks.includes(place));
  const ahead = (seat) => open.filter((other) => sign * scores[other] > sign * scores[seat]).length;
  return ranks.map((rank, seat) => (open.includes(seat) ? free[ahead(seat)] : rank));
}

/** Two seats, of which the first has the better score and not the better place. */
export function atOdds(ranks, scores) {
  const seats = scored(ranks, scores);
  const sign = direction(seats, ranks, scores);
  return seats
    .flatMap((one) => seats.map((other) => [one, other]))
    .find(([one, other]) => sign * scores[one] > sign * scores[other] && ranks[one] >= ranks[other]);
}

export class ScoredForm {
  #names;
  #filled = new Set();
  #doubted = "";

  constructor(names) {
    this.#names = names;
  }

  #scores(read) {
    return this.#names.map((_, seat) => numberIn(read(`score.${seat}`)));
  }

  /** The listener for input. It never changes a place that was chosen by hand. */
  fill = ({ target }) => {
    const { elements } = target.form;
    this.#filled.delete(target.name);
    const fields = this.#names.map((_, seat) => `rank.${seat}`);
    const chosen = fields.map((name) => (this.#filled.has(name) ? null : numberIn(elements[name].value)));
    const ranks = completed(
      chosen,
      this.#scores((name) => elements[name].value),
    );
    for (const [seat, name] of fields.entries()) {
      if (chosen[seat] !== null) continue;
      const [field, value] = [elements[name], `${ranks[seat] ?? ""}`];
      this.#filled.add(name);
      if (field instanceof RadioNodeList) for (const radio of field) radio.checked = radio.value === value;
      else field.value = value;
    }
  };

  /** Refuses places that go against the scores, but only once, since a game's own rules may allow them. */
  check(ranks, values) {
    const scores = this.#scores((name) => values[name]);
    const [pair, result] = [atOdds(ranks, scores), `${ranks} ${scores}`];
    if (!pair || result === this.#doubted) return;
    this.#doubted = result;
    const [one, other] = pair.map((seat) => `${this.#names[seat]} (${scores[seat]})`);
    throw new Refusal("bad_request", `${one} isn't placed ahead of ${other}. If that is right, send it again.`);
  }
}
