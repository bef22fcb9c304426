// One deal on the designer's page: a real match, followed as each of its viewers.

import { loadBoard } from "../board/load.js";
import { choices, isChoice } from "../board/offers.js";
import { follow } from "../match/follow.js";
import { call, Refusal } from "../shell/api.js";
import { keep, kept } from "../shell/storage.js";
import { Table } from "../table/table.js";

const pick = (values) => values[Math.floor(Math.random() * values.length)];

/** The routes that only `farside dev` has. With a body, it deals. Null means: ask again. */
export async function askDev(body) {
  const answer = await fetch("/v1/dev", body && { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (!answer || answer.status === 503) return null;
  if (answer.status === 404) throw new Refusal("not_found", "This page is for designers. Run “farside dev GAME” to get it.");
  const said = await answer.json();
  if (!answer.ok) throw new Refusal(said.code, said.message);
  return said;
}

/** The same guests sit down for every deal, until the server that knew them is gone. */
async function guestCalled(name) {
  const guest = kept(`dev.${name}`);
  if (guest && (await call("GetMe", {}, { token: guest.token }).catch(() => null))) return guest;
  keep(`dev.${name}`, await call("CreateGuest", { name }, { token: null }));
  return kept(`dev.${name}`);
}

export class Sitting {
  /** `{seat, move}`, as played so far. */
  moves = [];
  /** `{table, frame, log, token}` by seat, then "everything" and "public". */
  viewers = new Map();
  match = null;

  async deal(game, { players, seed, options }, redraw, signal) {
    const seats = Array.from({ length: players }, (_, seat) => `Seat ${seat}`);
    const guests = await Promise.all([...seats, "Designer"].map(guestCalled));
    const ids = guests.map((guest) => guest.player_id);
    const wanted = { game: game.id, players: ids.slice(0, -1), casters: ids.slice(-1), seed, options };
    let dealt = null;
    while (!(dealt = await askDev(wanted))) await new Promise((resolve) => setTimeout(resolve, 300));
    const match = await call("GetMatch", dealt, { signal, token: null });
    const board = await loadBoard(game);

    const watch = (name, index) =>
      new Promise((resolve, reject) => {
        const token = guests[index]?.token ?? null;
        const play = (move, number) => this.play(index, move, number);
        const whyNot = async (move) => (await call("WhyNot", { match_id: match.match_id, move }, { token })).reason;
        const viewer = { table: new Table(game, board, index < players ? { play, whyNot } : {}), token };
        this.viewers.set(name, viewer);
        const take = (frame, log) => {
          Object.assign(viewer, { frame, log }).table.show(match, frame, log, name);
          resolve();
          redraw();
        };
        follow(match.match_id, take, { signal, token: viewer.token }).catch(reject);
      });
    await Promise.all([...seats.keys(), "everything", "public"].map(watch));
    this.match = match;
  }

  async play(seat, move, move_number = this.viewers.get(seat).frame.move_number) {
    await call("Play", { match_id: this.match.match_id, move_number, move }, { token: this.viewers.get(seat).token });
    this.moves.push({ seat, move });
  }

  /** Gives how many were played before the rules refused one. */
  async playAgain(moves) {
    for (const { seat, move } of moves) {
      if (await this.play(seat, move).catch((refusal) => refusal)) break;
    }
    return this.moves.length;
  }

  /** The seat that should move: one that is awaited, or else one that may. */
  get mover() {
    const able = [...this.viewers.values()].map((viewer) => viewer.frame).filter((frame) => frame.offers.length);
    return (able.find((frame) => frame.waiting_for.includes(frame.seat)) ?? able[0])?.seat;
  }

  playAtRandom() {
    const offer = pick(this.viewers.get(this.mover).frame.offers);
    const chosen = ([name, field]) => [name, isChoice(field) ? (pick(choices([offer], {}, name)) ?? "?") : field];
    return this.play(this.mover, Object.fromEntries(Object.entries(offer).map(chosen)));
  }
}
