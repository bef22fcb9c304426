// The form that creates a series, or changes one: an event's form, with a calendar and a season table.

import { RepeatFields } from "../series/repeat-fields.js";
import { calendarOf, choicesOf, whatIsMissing } from "../series/rule.js";
import { seriesAddress } from "../series/words.js";
import { fieldsOf, HOURS } from "../setup/draft.js";
import { call, Refusal } from "../shell/api.js";
import { nameField } from "../shell/me.js";
import { html, nothing } from "../vendor/lit-html.js";
import settingsForm from "./event-settings.js";

const USUAL_POINTS = "25, 18, 15, 12, 10, 8, 6, 4, 2, 1";

function readPoints(typed) {
  const points = (typed.trim() || USUAL_POINTS)
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  if (!points.every(Number.isFinite))
    throw new Refusal("bad_request", "Season points are numbers with commas between, such as 10, 6, 3, 1.");
  return points;
}

/** A new series may start from another, for its next season, or from an event. */
async function startingPoint({ params, query, signal }) {
  const series_id = params.id ?? query.get("copy");
  if (series_id) return call("GetSeries", { series_id }, { signal });
  if (!query.has("event")) return {};
  const { settings } = await call("GetEvent", { event_id: query.get("event") }, { signal });
  return { name: settings.name, settings: { ...settings, name: "", starts_ms: 0 } };
}

export default async function (page) {
  const from = await startingPoint(page);
  const series = page.params.id && from;
  if (series && !series.you_direct) throw new Refusal("forbidden", "Only this series' directors can change it.");
  const repeat = new RepeatFields(page.signal);
  const when = choicesOf(from);
  if (!series) Object.assign(when, { day: choicesOf().day, until: "" });
  const untouched = JSON.stringify(calendarOf(when));
  const { name = "", best = 0, ahead = 0, duration_s = 0 } = from;
  const draft = { name, best, ahead, duration_s, points: from.points?.join(", ") ?? USUAL_POINTS, when };

  function fields(changed) {
    const { text, number } = fieldsOf(draft, changed);
    return html`${series ? html`<p class="notice">Upcoming events follow these settings, and keep their entrants.</p>` : nothing}
      <section class="card stack">
        ${nameField()} ${text("name", "Series' name", { most: 80, required: true, help: "Each event is called this, with its date." })}
        ${repeat.markup(draft.when, changed)}
      </section>
      <details class="card">
        <summary>Season table and calendar</summary>
        <div class="fields">
          ${text("points", "Season points by place", { help: "From first place down. Every later place gets the last number." })}
          ${number("best", "Results that count", { most: 1000, placeholder: "All", help: "Each player's best this many." })}
          ${number("ahead", "Events open for entries", { most: 8, placeholder: "2", help: "So many of the next dates." })}
          ${number("duration_s", "Hours that an event lasts", { unit: HOURS, placeholder: "2", help: "As players' calendars show it." })}
        </div>
      </details>
      <h2>Each event</h2>`;
  }

  function save({ settings, request_id }) {
    const { when, points, ...chosen } = draft;
    if (whatIsMissing(when)) throw new Refusal("bad_request", whatIsMissing(when));
    const calendar = series && JSON.stringify(calendarOf(when)) === untouched ? {} : calendarOf(when);
    const request = { ...chosen, ...calendar, points: readPoints(points), settings, request_id };
    return series
      ? call("UpdateSeries", { ...request, series_id: series.series_id, seen: series.stamp })
      : call("CreateSeries", request);
  }

  await settingsForm(
    { ...page, params: {} },
    {
      name: `series.${page.params.id ?? "new"}`,
      heading: series ? "Settings of the series" : "New series",
      button: series ? "Save the series" : "Create the series",
      back: series ? seriesAddress(series) : "/series",
      settings: from.settings,
      draft,
      fields,
      save,
    },
  );
}
