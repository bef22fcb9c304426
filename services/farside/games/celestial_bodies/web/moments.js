// The hits, lies and falls that get a moment on the board.

import { counted, html, who } from "/v1/board.js";
import { bodyAt, cellName } from "./cells.js";
import { effectText } from "./powers.js";
import { powerName } from "./shop.js";

export function moments(table, galaxies) {
  const { view, events, seat, you } = table;
  const name = (each) => (each === you ? "You" : who(table, each));
  const whose = (each) => (each === you ? "your" : html`${who(table, each)}'s`);
  const tone = ({ seat: prober, target }) => (target === seat ? "bad" : prober === seat ? "good" : "");
  const at = (target, cell) => (galaxies[target].isMain ? `probe-${target}-${cell}` : `tab-${target}`);
  const follower = (index, kind) => {
    const next = events.findIndex((each, later) => later > index && each.kind === "probed");
    return events.slice(index + 1, next < 0 ? undefined : next).find((each) => each.kind === kind);
  };

  const MOMENTS = {
    probed(event, index) {
      const real = bodyAt(view, event.target, event.cell);
      if (follower(index, "fell") || follower(index, "lied") || (event.report !== "hit" && !real)) return null;
      const struck = real?.name ?? event.body ?? (view.secrets[event.target] ? "afterimage" : "galaxy");
      return {
        at: at(event.target, event.cell),
        tone: struck === "afterimage" ? "" : tone(event),
        title: `${event.report === "hit" ? "A hit" : "An unseen hit"} at ${event.at}`,
        why: html`${name(event.seat)} struck ${whose(event.target)} ${struck}.`,
      };
    },
    lied: (event) => ({
      at: at(event.seat, event.cell),
      tone: event.seat === seat ? "good" : "",
      title: `A lie at ${cellName(view, event.cell)}`,
      why: html`${name(event.seat)} ${event.instead_of === "hit" ? "hid a hit" : "faked a hit"}, and no rival can tell.`,
    }),
    fell(event, index) {
      const prize = follower(index, "power_won")?.power;
      return {
        at: at(event.target, event.cell),
        tone: tone(event),
        title: html`${event.target === you ? "Your" : "The"} ${event.body} falls`,
        why: html`${name(event.seat)} took its last cell, at ${cellName(view, event.cell)}.
          ${prize ? `Prize: ${powerName(prize)}. ${effectText({ does: prize })}` : ""}`,
      };
    },
    charted: (event) => ({
      at: galaxies[event.target].isMain ? `chart-${event.target}` : `tab-${event.target}`,
      title: "Charted",
      why: html`In ${whose(event.target)} galaxy: ${counted(event.occupied.length, "cell")} occupied, and ${event.empty.length} empty.`,
    }),
    eliminated: (event) => ({
      at: `tab-${event.seat}`,
      tone: event.seat === seat ? "bad" : "",
      title: event.seat === you ? "You are out" : html`${who(table, event.seat)} is out`,
      why: "The galaxy's last body has fallen.",
    }),
  };
  return events.map((event, index) => MOMENTS[event.kind]?.(event, index));
}
