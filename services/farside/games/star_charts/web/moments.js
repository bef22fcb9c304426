// What gets a moment on the board. A lost scout's event names no cause, so that is read from the events before it.

import { counted, html, who } from "/v1/board.js";
import { effectOf, MARKERS, POINTS } from "./markers.js";

const CAUSES = ["flipped", "black_hole_rolled", "fired"];
const NEW_MOVE = ["flew", "pushed", "look_ended", "turn_started"];
const FATES = {
  removed: "It is removed, and does nothing.",
  lapses: "Seen from a safe distance, it does no harm.",
  explodes: "It destroys everything in the hex.",
  replaces: "It replaces all that was there.",
  put_to_vote: "It stays only if everyone votes for it.",
};

/** The events of the last move. After a reload, a frame holds all that was missed. */
export function latest(events) {
  const start = events.slice(0, -1).findLastIndex(({ kind }) => NEW_MOVE.includes(kind));
  return events.slice(Math.max(0, start));
}

/** Each event, with what it led to in its hex as `after`. */
function happenings(events) {
  const all = [];
  let cause = null;
  for (const event of events) {
    const follows = cause?.kind === "resigned" ? event.kind === "scout_lost" : cause && event.cell === cause.cell;
    // The roll tells of the Black Hole that has just been found.
    if (follows && event.kind === "black_hole_rolled" && cause.marker === "b") all.pop();
    if (follows && event.kind !== "black_hole_rolled") cause.after.push(event);
    else {
      all.push({ ...event, after: event.kind === "scout_lost" ? [event] : [] });
      cause = [...CAUSES, "scout_lost", "resigned"].includes(event.kind) ? all.at(-1) : null;
    }
  }
  return all;
}

const isRival = (table, seat) => table.seat !== null && seat !== table.seat;

function flip(table, { seat, marker, second, fate, at, after }, losses) {
  // Rivals flip several markers a turn, and the map shows the harmless ones.
  const routine = isRival(table, seat) && fate !== "strikes" && (!second || fate === "removed");
  if (routine || !(marker in MARKERS)) return null;
  const { title } = MARKERS[marker];
  const led = (kind) => after.find((event) => event.kind === kind);
  let effect = FATES[fate] ?? effectOf(table, marker);
  if (fate === "strikes" && losses.length) effect = "It destroys whoever explores the hex.";
  if (led("went_astray")) effect = html`${who(table, led("went_astray").pusher)} chooses where the scout drifts.`;
  return {
    title: second ? `Second marker: ${title}` : `${title} at ${at}`,
    why: html`${effect} ${losses}${led("claimed") ? html`${who(table, seat)} claims the planet. ` : ""}${
      !losses.length && led("charted")?.how === "second_marker" ? "Rivals will meet a second marker here." : ""
    }`,
  };
}

function told(table, event, losses) {
  const { kind, at, after } = event;
  const name = who(table, event.seat);
  switch (kind) {
    case "flipped":
      return flip(table, event, losses);
    case "black_hole_rolled":
      return {
        title: `The Black Hole at ${at}`,
        why: html`It takes a scout on 7 to 10, and the roll is ${event.roll}. ${losses.length ? losses : "The scout holds on."}`,
      };
    case "fired": {
      const victor = after.find((each) => each.kind === "machine_destroyed");
      return {
        title: event.enemy === null ? `The Doomsday Machine at ${at}` : `A fight at ${at}`,
        why: html`Each die hits on 1 to ${event.hit_on}. ${losses}${victor ? html`${who(table, victor.seat)} destroys the Machine, for ${POINTS.d} points.` : ""}`,
      };
    }
    case "scout_lost":
      return { title: `Lost at ${at}`, why: html`${losses}Only those who have charted the hex see why.` };
    case "machine_destroyed":
      return { title: `The Doomsday Machine at ${at}`, why: html`${name} destroys it, for ${POINTS.d} points.` };
    case "went_astray":
      return {
        title: `Lost in Space at ${at}`,
        why: html`${who(table, event.pusher)} chooses where the scout drifts.`,
      };
    case "seen":
      return (
        table.view.looking_at === event.cell &&
        event.marker in MARKERS && {
          title: `Face down: ${MARKERS[event.marker].title}`,
          why: effectOf(table, event.marker),
        }
      );
    case "claimed":
      return {
        title: `The planet at ${at} is claimed`,
        why: html`${name} ended a move there, and now has its ${POINTS.p} points.`,
      };
    case "delivered":
      if (isRival(table, event.seat)) return null;
      return {
        at: `points-${event.seat}`,
        title: `${POINTS[event.cargo]} points`,
        why: html`${name} has towed the ${MARKERS[event.cargo].title} home.`,
      };
    case "turn_started":
      if (event.seat !== table.you || event.round < table.view.options.rounds || table.rulesVersion === 1) return null;
      return {
        at: `points-${event.seat}`,
        title: "Your last turn",
        why: "Your planets score when it ends.",
      };
    case "planets_scored":
      if (!event.planets) return null;
      return {
        at: `points-${event.seat}`,
        title: `${counted(event.planets, "planet")} scored`,
        why: html`${name} has had their last turn, and keeps these ${event.planets * POINTS.p} points.`,
      };
    case "pirates_joined":
      return { title: `Space Pirates at ${at}`, why: html`They join ${name}, who ended a move there, as a scout.` };
    case "vote_closed":
      return {
        title: `The Galactic Capital ${event.kept ? "stays" : "is removed"}`,
        why: event.kept ? "Everyone voted for it." : "Not everyone voted for it.",
      };
  }
}

export const moments = (table) =>
  happenings(latest(table.events)).map((event) => {
    const lost = event.after.filter(({ kind }) => kind === "scout_lost").map(({ seat }) => seat);
    const losses = [...new Set(lost)].map(
      (seat) => html`${who(table, seat)} loses ${counted(lost.filter((each) => each === seat).length, "scout")}. `,
    );
    const gains = [event, ...event.after].some(
      ({ kind, seat }) => seat === table.seat && ["claimed", "delivered", "machine_destroyed"].includes(kind),
    );
    const moment = told(table, event, losses);
    return (
      moment && { at: `hex-${event.cell}`, tone: lost.includes(table.seat) ? "bad" : gains ? "good" : "", ...moment }
    );
  });
