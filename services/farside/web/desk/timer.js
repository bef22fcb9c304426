// The director's buttons for the timer of a round in person.

import { isArenaRound } from "../event/arena.js";
import { hasTimer, roundTimer } from "../event/timer.js";
import { addressOf } from "../event/words.js";
import { field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const USUAL_MINUTES = 50;
let lastMinutes = USUAL_MINUTES;

export function timerCard(desk) {
  const { round, settings, paused } = desk.event;
  if (!settings.in_person || round?.status !== "running" || (round.timer && !hasTimer(round))) return nothing;
  const { timer, stamp: seen } = round;
  // An arena's bell can only be put back.
  const isFixed = isArenaRound(desk.event, round);
  if (isFixed && !timer) return nothing;
  const set = (action, heading, button) => () =>
    desk.order({
      heading,
      button,
      call: "SetTimer",
      seen,
      fields: field(
        "Minutes",
        html`<input name="minutes" type="number" min="0.1" step="any" value=${round.terms.time_cap_s / 60 || lastMinutes} required />`,
      ),
      request({ minutes }) {
        lastMinutes = minutes;
        return { action, seconds: minutes * 60 };
      },
    });
  if (!timer)
    return html`<div class="row"><button @click=${set("start", "Start a timer", "Start")}>Start a timer</button></div>`;
  const add = (minutes) => desk.button(`+${minutes} min`, "AddTime", { seconds: minutes * 60, seen });
  const [words, action] = timer.ends_ms ? ["Pause", "pause"] : [timer.status === "ready" ? "Start" : "Resume", "start"];
  return html`<section class="card row timer-card" aria-label="Timer">
    <div class="grow">${roundTimer(round)}</div>
    <div class="row tight">
      ${paused || isFixed ? nothing : desk.button(words, "SetTimer", { action, seen }, timer.ends_ms ? "" : "primary")} ${add(1)} ${add(5)}
    </div>
    <div class="row tight">
      ${isFixed ? nothing : html`<button class="slim" @click=${set("reset", "Reset the timer", "Reset")}>Reset</button>`}
      <a class="button slim" target="_blank" href=${addressOf(desk.event, "/plain?show=timer")}>Project the timer</a>
    </div>
  </section>`;
}
