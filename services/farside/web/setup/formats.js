// The part of an event's form that shapes it: a tournament's stages, a league's seasons, and the scoring.

import { isArena } from "../event/arena.js";
import { TIEBREAKS } from "../event/words.js";
import { Refusal } from "../shell/api.js";
import { field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { fieldsOf, MINUTES } from "./draft.js";
import { range } from "./ways.js";

const STAGES_MAX = 8;
const MATCHES = { most: 12, placeholder: "1", help: "With seats rotated." };
const TIES = [["score", "Game score, then the better seed"], ["seed", "The better seed"], ["replay", "Play again"]];
const UNSET = { rounds: 0, groups: 0, advance: 0, tied: "", third_place: false, duration_s: 0, bots_after_s: 0 };
const choices = (formats) => formats.map(({ name, title }) => [name, title]);

/** `formats` are the answer of ListFormats. */
export const formatOf = (formats, { format }) => formats.find(({ name }) => name === format) ?? formats[0];

export const tableSizes = (game) => range(Math.max(2, game.min_players), game.max_players).map((size) => [size, size]);

/** Without what its format has no use for, which the server would refuse. */
export function tidyStage(formats, stage, index) {
  const unused = Object.entries(UNSET).filter(([name]) => !formatOf(formats, stage).takes.includes(name));
  return { ...stage, ...Object.fromEntries(unused), ...(!index && { cut: 0 }), ...(isArena(stage) && { matches: 0 }) };
}

/** The first `begun` stages can't change. */
export function stageFields(formats, { stages }, game, changed, begun) {
  function stageCard(stage, index) {
    const { text, number, choice, check } = fieldsOf(stage, changed);
    const { title, description, takes } = formatOf(formats, stage);
    return html`<fieldset class="stage stack" ?disabled=${index < begun} aria-label="Stage ${index + 1}">
      ${stages.length > 1
        ? html`<div class="row spread"><h3>Stage ${index + 1}</h3><button type="button" class="slim" @click=${() => changed(stages.splice(index, 1))}>Remove</button></div>`
        : nothing}
      ${choice("format", "Format", choices(formats), { help: description })}
      <div class="fields">
        ${index ? number("cut", "Players who come through", { placeholder: "All" }) : nothing}
        ${takes.includes("rounds") ? number("rounds", "Rounds", { placeholder: "To suit the field" }) : nothing}
        ${takes.includes("duration_s") ? number("duration_s", "Length, in minutes", { unit: MINUTES, placeholder: "60" }) : nothing}
        ${takes.includes("bots_after_s") && game.bots.length ? number("bots_after_s", "Seconds until bots fill a table", { placeholder: "No bots", help: "Bots get no points." }) : nothing}
        ${takes.includes("groups") ? number("groups", "Groups", { placeholder: "1" }) : nothing}
        ${takes.includes("advance") ? number("advance", "Go on from each table", { placeholder: "Half" }) : nothing}
      </div>
      ${takes.includes("third_place") ? check("third_place", "A match for third place", { help: "Beside a final of two. A larger final decides third place itself." }) : nothing}
      <details>
        <summary>More about this stage</summary>
        <div class="fields">
          ${text("name", "Stage's name", { most: 80, placeholder: title })}
          ${choice("table_size", "Table size", [[0, "As the event"], ...tableSizes(game)])}
          ${isArena(stage) ? nothing : number("matches", "Matches in each pairing", MATCHES)}
          ${takes.includes("tied") ? choice("tied", "A tied table is settled by", TIES) : nothing}
        </div>
      </details>
    </fieldset>`;
  }
  const add = () => changed(stages.push({ format: formats.find(({ layout }) => layout === "bracket").name, cut: 4 }));
  return html`${stages.map(stageCard)}
  ${stages.length < STAGES_MAX ? html`<p><button type="button" @click=${add}>Add a stage, such as a final</button></p>` : nothing}`;
}

const forLeagues = (formats, tableSize) => formats.filter(({ for_leagues, for_two }) => for_leagues && for_two === (tableSize <= 2));

export function leagueFields(formats, { league, table_size }, changed) {
  const offered = forLeagues(formats, table_size);
  const { number, choice, check } = fieldsOf(league, changed);
  const days = (placeholder, help) => ({ whole: false, most: 365, placeholder, help });
  return html`<div class="fields">
      ${offered.length > 1 ? choice("format", "Each season", choices(offered)) : nothing}
      ${formatOf(offered, league).takes.includes("rounds") ? number("rounds", "Fixtures in a season", { placeholder: "To suit the division" }) : nothing}
      ${number("division_size", "Players in a division", { most: 64, placeholder: "8" })}
      ${number("promote", "Go up, and down", { placeholder: "1", zero: true })}
      ${number("fixture_days", "Days for each fixture", days("7", "Then its matches are ranked as they stand."))}
      ${number("holiday_days", "Holiday days", days("None", "For each player and season. They need a clock."))}
      ${number("matches", "Matches in each fixture", MATCHES)}
      ${number("seasons", "Seasons", { placeholder: "Until you end it" })}
      ${number("break_days", "Days between seasons", days("None"))}
    </div>
    ${check("early", "Start a fixture as soon as the one before it is over")}`;
}

export function tidyLeague(formats, { league, table_size }) {
  const { name, takes } = formatOf(forLeagues(formats, table_size), league);
  return { ...league, format: name, ...(!takes.includes("rounds") && { rounds: 0 }) };
}

export function scoringFields(settings, game, changed) {
  const { tiebreaks } = settings;
  const unused = Object.keys(TIEBREAKS).filter((name) => !tiebreaks.includes(name));
  const chosen = (name, index) =>
    html`<button type="button" class="slim" aria-label="Remove ${TIEBREAKS[name][0]}" @click=${() => changed(tiebreaks.splice(index, 1))}>${index + 1}. ${TIEBREAKS[name][0]} ✕</button>`;
  const offered = (name) => html`<button type="button" class="slim quiet" title=${TIEBREAKS[name][2]} @click=${() => changed(tiebreaks.push(name))}>+ ${TIEBREAKS[name][0]}</button>`;
  const points = ([size]) => {
    const listed = settings.points.find(({ table_size }) => table_size === size)?.points ?? [];
    return field(`Points at a table of ${size}`, html`<input name="points.${size}" value=${listed.join(", ")} placeholder="The usual" />`);
  };
  return html`<div class="field" role="group" aria-label="Tie-breaks">
      Tie-breaks, in order
      <div class="row">${tiebreaks.length ? tiebreaks.map(chosen) : html`<small>The usual ones for the format. To set your own order, choose them in turn.</small>`}</div>
      <div class="row">${unused.map(offered)}</div>
    </div>
    <p class="muted small">Points go from first place to last, such as “5, 3, 2, 0”. The usual is one for each player beaten at a full table.</p>
    <div class="fields">${tableSizes(game).map(points)}</div>`;
}

export function readPoints(game, values) {
  return tableSizes(game).flatMap(([table_size]) => {
    const typed = values[`points.${table_size}`].split(/[\s,;]+/).filter(Boolean);
    const points = typed.map(Number);
    if (!points.every(Number.isFinite)) throw new Refusal("bad_request", `The points at a table of ${table_size} must be numbers, such as “3, 1.5, 0”.`);
    return points.length ? [{ table_size, points }] : [];
  });
}
