// The controls that say when a series repeats, with the dates that they give.

import { fieldsOf } from "../setup/draft.js";
import { zonesWith } from "../setup/zones.js";
import { call, Refusal } from "../shell/api.js";
import { field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { calendarOf, DAYS, whatIsMissing } from "./rule.js";
import { dayAndTime } from "./words.js";

const UNITS = { WEEKLY: "week", MONTHLY: "month", DAILY: "day", HOURLY: "hour" };
const REPEATS = [
  ["WEEKLY", "Weekly"],
  ["MONTHLY", "Monthly"],
  ["DAILY", "Daily"],
  ["HOURLY", "Hourly"],
  ["", "No fixed dates"],
];
const WEEKS = [
  ["1", "The first"],
  ["2", "The second"],
  ["3", "The third"],
  ["4", "The fourth"],
  ["-1", "The last"],
  ["", "The same date as the first day"],
];
const ENDS = [
  ["", "When I end it"],
  ["until", "On a day"],
  ["count", "After a number of dates"],
];
const EVERY_MAX = 12;
const DATES_SHOWN = 5;

function intervals({ repeats, every }) {
  const numbers = new Set([...Array.from({ length: EVERY_MAX }, (_, index) => index + 1), every]);
  return [...numbers].map((n) => [n, n === 1 ? `Every ${UNITS[repeats]}` : `Every ${n} ${UNITS[repeats]}s`]);
}

export class RepeatFields {
  #signal;
  #asked = "";
  #preview = null;

  constructor(signal) {
    this.#signal = signal;
  }

  async #ask(calendar, changed) {
    const asked = JSON.stringify(calendar);
    if (asked === this.#asked) return;
    this.#asked = asked;
    const preview = await call("PreviewDates", calendar, { signal: this.#signal }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return { fault: error.message };
    });
    if (asked !== this.#asked) return;
    this.#preview = { ...preview, zone: calendar.zone };
    changed();
  }

  #dates(chosen, changed) {
    const missing = whatIsMissing(chosen);
    if (!missing) this.#ask(calendarOf(chosen), changed);
    const { fault = "", rule_text, next_starts_ms, zone } = this.#preview ?? {};
    if (missing || fault) return html`<p class="refusal">${missing || fault}</p>`;
    if (!rule_text) return nothing;
    return html`<p><strong>${rule_text}.</strong> The next dates:</p>
      <ol>${next_starts_ms.slice(0, DATES_SHOWN).map((ms) => html`<li>${dayAndTime(ms, zone)}</li>`)}</ol>`;
  }

  /** `chosen` is as `choicesOf` gives it, and is changed in place. */
  markup(chosen, changed) {
    const { choice, number } = fieldsOf(chosen, changed);
    const set = (key, value) => changed(Object.assign(chosen, { [key]: value }));
    const input = (key, type, label) =>
      field(
        label,
        html`<input type=${type} required .value=${chosen[key]} @change=${({ target }) => set(key, target.value)} />`,
      );
    const toggle = (day) =>
      set("days", chosen.days.includes(day) ? chosen.days.filter((each) => each !== day) : [...chosen.days, day]);
    const { repeats, ends } = chosen;
    const how = choice("repeats", "Repeats", chosen.kept ? [["kept", "By its own rule"], ...REPEATS] : REPEATS);
    if (!repeats)
      return html`${how}<p class="muted">The series makes no events. It counts those that you add to it.</p>`;
    const weekdays = html`<div class="switcher weekdays" role="group" aria-label="Days of the week">
      ${Object.entries(DAYS).map(
        ([day, name]) =>
          html`<button type="button" title=${name} aria-pressed=${chosen.days.includes(day)} @click=${() => toggle(day)}>${name.slice(0, 3)}</button>`,
      )}
    </div>`;
    const isKept = repeats === "kept";
    return html`<div class="fields">${how} ${isKept ? nothing : choice("every", "How often", intervals(chosen))}</div>
      ${repeats === "WEEKLY" ? weekdays : nothing}
      <div class="fields">
        ${repeats === "MONTHLY" ? choice("week", "In the month", WEEKS) : nothing}
        ${repeats === "MONTHLY" && chosen.week ? choice("weekday", "Day of the week", Object.entries(DAYS)) : nothing}
        ${input("time", "time", "Time")}
        ${choice("zone", "Time zone", zonesWith(chosen.zone), { help: "The hour stays the same when its clocks change." })}
        ${input("day", "date", "First day")} ${isKept ? nothing : choice("ends", "Ends", ENDS)}
        ${!isKept && ends === "until" ? input("until", "date", "Last day") : nothing}
        ${!isKept && ends === "count" ? number("count", "Number of dates", { most: 1000 }) : nothing}
      </div>
      <div class="stack next-dates" role="status">${this.#dates(chosen, changed)}</div>`;
  }
}
