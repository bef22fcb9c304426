// The form that creates a tournament or a league, or changes one.

import { isArena } from "../event/arena.js";
import { addressOf, gameOf } from "../event/words.js";
import { idsOf } from "../players/links.js";
import { clockInWords, CLOCKS, timeoutRule } from "../setup/clocks.js";
import { fieldsOf, HOURS, MINUTES } from "../setup/draft.js";
import { formatOf, leagueFields, readPoints, scoringFields, stageFields, tableSizes, tidyLeague, tidyStage } from "../setup/formats.js";
import { OptionForm } from "../setup/option-form.js";
import { keepForm, keptForm, Typed } from "../setup/typed.js";
import { canBeRated, ratedEventHelp, whyNotRated } from "../setup/rated.js";
import { teamFields } from "../setup/teams.js";
import { botPace } from "../setup/ways.js";
import { zonesWith } from "../setup/zones.js";
import { call, Refusal, requestId } from "../shell/api.js";
import { games } from "../shell/games.js";
import { nameField, signedIn } from "../shell/me.js";
import { go } from "../shell/router.js";
import { Action, field, revealInvalid, switcher, valuesOf } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const FIXED_BY_THE_START = ["game", "pairs", "rated", "table_size", "min_table_size", "max_table_size", "duplicate", "in_person", "check_in", "check_in_s", "starts_ms"];
const REGISTRATIONS = [["open", "Anyone"], ["code", "Anyone with the code"], ["closed", "Only those whom I add"]];
const RELEASES = [["auto", "By itself"], ["director", "When I release it"]];
// The server's refusals name the API's fields.
const FIELD_WORDS = {
  warning_s: "the warning",
  time_cap_s: "the time cap",
  delay_s: "the delay, in seconds,",
  check_in_s: "the time for check-in",
  starts_ms: "a start time",
  check_in: "check-in",
  duration_s: "its length",
  bots_after_s: "the wait for bots",
  promote: "“Go up, and down”",
  division_size: "“Players in a division”",
};
const inFormWords = (message) =>
  message.replace(/\b([a-z]+(_[a-z]+)+|promote)\b/g, (name) => FIELD_WORDS[name] ?? name.replaceAll("_", " ")).replace(/^./, (first) => first.toUpperCase());

const leagueZones = (chosen) => [["", "None: a day is 24 hours"], ...zonesWith(chosen || "UTC")];

const isAlwaysInPairs = (game) => game.pair_table_sizes.includes(game.min_players) && game.pair_table_sizes.includes(game.max_players);

/** An event of pairs counts them at its tables. */
const counted = (game, pairs) =>
  pairs && game.pair_table_sizes.length ? { ...game, min_players: game.pair_table_sizes[0] / 2, max_players: game.pair_table_sizes.at(-1) / 2 } : game;

const blank = (game) => ({ zone: Intl.DateTimeFormat().resolvedOptions().timeZone, game: game.id, pairs: isAlwaysInPairs(game), table_size: tableSizes(counted(game, isAlwaysInPairs(game)))[0][0], stages: [], points: [], tiebreaks: [], bot_pace_ms: botPace(game), self_report: !game.id });

async function copyOf(event_id, signal) {
  const { settings, you_direct } = await call("GetEvent", { event_id }, { signal });
  return { ...settings, starts_ms: 0, terms: { ...settings.terms, casters: you_direct ? settings.terms?.casters : [] } };
}

/** With `series`, it is the form of a series' events, and `series` has the rest: see series-settings.js. */
export default async function ({ params, query, signal, show, title }, series = null) {
  const hosted = (await games()).filter((game) => game.max_players > 1);
  const { formats } = await call("ListFormats", {}, { signal });
  const event = params.id && (await call("GetEvent", { event_id: params.id }, { signal }));
  if (event && !event.you_direct) throw new Refusal("forbidden", "Only this event's directors can change it.");
  const choices = [...hosted, gameOf({ game: "", boxed_game: "Any boxed game, in person…" }, [])];
  const given = event ? event.settings : series ? series.settings : query.has("copy") ? await copyOf(query.get("copy"), signal) : null;
  const usual = choices.find(({ id }) => id === (given?.game ?? query.get("game") ?? "deep-scan")) ?? (given ? null : choices[0]);
  if (!usual) throw new Refusal("unknown_game", "This server doesn't host a game for this event.");

  const settings = given ?? blank(usual);
  const started = Boolean(event) && event.status !== "registration";
  let kind = settings.league || query.get("kind") === "league" ? "league" : "tournament";
  let [game, ownClock, touched, request_id] = [usual, false, new Set(), requestId()];
  [settings.league, settings.terms, settings.clock] = [settings.league ?? {}, settings.terms ?? {}, settings.clock ?? {}];
  if (!settings.stages.length) settings.stages.push({ format: formats[0].name });
  if (!started) forgetDefaults();

  // What was typed comes back only over the settings that it was typed over.
  const [formName, basis] = [series?.name ?? `event.${params.id ?? "new"}`, JSON.parse(JSON.stringify([settings, kind, series?.draft, hosted.map((each) => each.options_schema)]))];
  const earlier = keptForm(formName, basis);
  if (earlier) {
    Object.assign(settings, earlier.settings);
    if (series) Object.assign(series.draft, earlier.series);
    [game, kind, ownClock, touched] = [choices.find(({ id }) => id === settings.game), earlier.kind, earlier.ownClock, new Set(earlier.touched)];
  }
  const typed = new Typed(earlier?.typed);
  let gameOptions = new OptionForm(game, settings.options, () => draw(), signal);
  gameOptions.rated = Boolean(settings.rated);
  let dropped = false;
  function remember() {
    const draft = { settings: { ...settings, options: gameOptions.values }, kind, ownClock, touched: [...touched], typed: typed.values, series: series?.draft };
    keepForm(formName, basis, dropped ? null : draft);
  }
  const forget = () => remember((dropped = true));
  // A field hands over its text when it loses the focus, which a reload doesn't wait for.
  const leave = () => remember(document.activeElement.dispatchEvent(new Event("change")));
  addEventListener("pagehide", leave, { signal });

  /** The server fills these in from other settings, and they should follow when those change. */
  function forgetDefaults() {
    for (const stage of settings.stages) {
      if (stage.advance === Math.floor(stage.table_size / 2)) stage.advance = 0;
      if (stage.table_size === settings.table_size) stage.table_size = 0;
      if (stage.name === formatOf(formats, stage).title) stage.name = "";
    }
  }

  function changed() {
    if (settings.game !== game.id) {
      game = choices.find(({ id }) => id === settings.game);
      if (!event) settings.self_report = !game.id;
      Object.assign(settings, { pairs: isAlwaysInPairs(game), options: {}, points: [], bot_pace_ms: botPace(game) });
      gameOptions = new OptionForm(game, {}, () => draw(), signal);
      for (const name in typed.values) if (name.startsWith("points")) delete typed.values[name];
      // The last game's points mustn't linger in the fields of this one's.
      draw({ options: false });
    }
    settings.table_size = Math.max(tableSizes(tables())[0][0], Math.min(tables().max_players, settings.table_size));
    draw();
  }

  const tables = () => counted(game, settings.pairs);
  const seats = (size) => size * (settings.pairs ? 2 : 1);
  const inPerson = () => settings.in_person || !game.id;

  /** A boxed game has only the tables that its director allows. */
  function asSeated() {
    const sizes = [settings.table_size, ...settings.stages.map((stage) => stage.table_size || settings.table_size)];
    return game.id ? tables() : { min_players: settings.min_table_size || Math.min(...sizes) - 1, max_players: Math.min(game.max_players, settings.max_table_size || Math.max(...sizes)) };
  }

  async function read(values) {
    const { terms, clock, check_in, starts_ms, check_in_s } = settings;
    return {
      ...settings,
      ...(game.id ? { boxed_game: "", min_table_size: 0, max_table_size: 0 } : { duplicate: false }),
      ...(!started && settings.table_size < 3 && { min_table_size: 0, max_table_size: 0 }),
      ...(!inPerson() && { self_report: false, manual_timer: false }),
      options: started ? settings.options : gameOptions.values,
      points: touched.has("points") ? readPoints(asSeated(), values) : settings.points,
      clock: game.real_time || inPerson() || clockInWords(clock) === clockInWords({}) ? null : clock,
      stages: kind === "league" ? [] : settings.stages.map((stage, index) => tidyStage(formats, stage, index)),
      league: kind === "league" ? tidyLeague(formats, settings) : null,
      check_in_s: check_in && (series || Number(starts_ms)) ? check_in_s : 0,
      terms: { ...terms, casters: await idsOf(values.casters) },
    };
  }

  const save = new Action(async (submitted) => {
    const values = valuesOf(submitted);
    if (!started && game.id && !(await gameOptions.checked())) return;
    await signedIn(values.name);
    try {
      const request = { settings: await read(values), request_id };
      const saved = await (series ? series.save(request) : event ? call("UpdateEvent", { ...request, event_id: event.event_id, seen: event.stamp, reason: values.reason }) : call("CreateEvent", request));
      forget();
      go(series ? `/series/${saved.series_id}` : addressOf(saved, "/desk"), { replace: true });
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.code, inFormWords(error.message)) : error;
    }
  }, draw);

  function clockFields() {
    if (game.real_time || inPerson()) return nothing;
    const listed = CLOCKS.findIndex((clock) => clockInWords(clock) === clockInWords(settings.clock));
    const own = ownClock || listed < 0;
    const choose = ({ target: { selectedIndex } }) => {
      ownClock = selectedIndex === CLOCKS.length;
      changed(ownClock || (settings.clock = { ...CLOCKS[selectedIndex] }));
    };
    const { number } = fieldsOf(settings.clock, changed);
    return html`${field("Clock", html`<select @change=${choose}>
      ${[...CLOCKS.map(clockInWords), "Another…"].map((words, index) => html`<option .selected=${index === (own ? CLOCKS.length : listed)}>${words}</option>`)}
    </select>`, timeoutRule(settings.clock) || (kind !== "league" && settings.stages.some(isArena) ? "With no clock chosen, an arena gives each move a minute." : ""))}
    ${own
      ? html`<div class="fields">
          ${kind === "league"
            ? [number("days_per_move", "Days for each move", { whole: false }), number("bank_s", "Hours in reserve", { unit: HOURS })]
            : [number("per_move_s", "Seconds for each move"), number("bank_s", "Minutes in reserve", { unit: MINUTES }), number("increment_s", "Seconds added after a move")]}
        </div>`
      : nothing}`;
  }

  const more = (heading, fields, disabled = false) =>
    html`<details class="card"><summary>${heading}</summary><fieldset class="stack" ?disabled=${disabled}>${fields}</fieldset></details>`;

  function draw({ options = true } = {}) {
    const { text, paragraph, number, choice, check, moment } = fieldsOf(settings, changed, (key) => started && FIXED_BY_THE_START.includes(key));
    const terms = fieldsOf(settings.terms, changed);
    const sizes = (kind === "league" ? [settings.table_size] : settings.stages.map((stage) => stage.table_size || settings.table_size)).map(seats);
    gameOptions.rate(Boolean(settings.rated) && sizes.some((size) => canBeRated(game, size)));
    const minutes = (placeholder, help) => ({ unit: MINUTES, placeholder, help });
    const touch = (input) => remember(touched.add(input.target.name?.split(".")[0]), typed.note(input));
    show(html`<form class="settings stack" @submit=${save.run} @invalid=${revealInvalid} @input=${touch}>
      <h1>${series?.heading ?? (event ? "Settings" : `New ${kind}`)}</h1>
      ${series?.fields(changed)}
      ${started ? html`<p class="notice">The event has started, so what decides play and scoring is fixed.</p>` : nothing}
      <section class="card stack">
        ${started ? nothing : switcher("Kind", [["tournament", "Tournament"], ["league", "League"]], kind, (chosen) => changed((kind = chosen)))}
        ${series ? nothing : [nameField(), text("name", "Event's name", { most: 80, required: true })]}
        <div class="fields">
          ${choice("game", "Game", choices.map(({ id, title }) => [id, title]))}
          ${game.id ? nothing : text("boxed_game", "Name of the game", { most: 80, required: true })}
          ${choice("table_size", `${settings.pairs ? "Pairs" : "Players"} at a table`, tableSizes(tables()))}
          ${game.id || settings.table_size < 3 ? nothing : [
            number("min_table_size", "Smallest table", { most: settings.table_size, placeholder: settings.table_size - 1, help: "For when the players don't divide evenly." }),
            number("max_table_size", "Largest table", { most: game.max_players, placeholder: settings.table_size }),
          ]}
        </div>
        ${!game.id || game.pair_table_sizes.length || settings.pairs ? check("pairs", "Played in pairs", { help: "Partners enter together and stay together. Sizes, cuts and the cap count pairs." }) : nothing}
        <fieldset class="stack" ?disabled=${started}>${options && game.id ? [gameOptions.chief(seats(settings.table_size)), gameOptions.rest()] : nothing}</fieldset>
        ${clockFields()} ${series ? nothing : moment("starts_ms", "Start", { help: "Leave it empty to start when you say." })}
        ${!game.id ? nothing : sizes.some((size) => canBeRated(game, size))
          ? check("rated", "Rated", { help: ratedEventHelp(game, gameOptions) })
          : html`<p class="muted small">${whyNotRated(game, sizes[0])}</p>`}
        ${game.id ? check("duplicate", "Duplicate play", { help: "Every table of a round gets the same deal." }) : nothing}
        ${game.id ? check("in_person", "Played in person", { help: "With real pieces. It covers every table, and can't change after the start." }) : nothing}
        ${inPerson() ? check("self_report", "Players report their results", { help: "From their phones. A result counts when a second player agrees, and disputes come to you." }) : nothing}
      </section>
      <section class="card stack">
        <h2>${kind === "league" ? "Seasons" : "Format"}</h2>
        ${kind === "league" ? leagueFields(formats, settings, changed) : stageFields(formats, settings, tables(), changed, event ? event.stages.length : 0)}
        ${kind === "league" && !series ? choice("zone", "Time zone", leagueZones(settings.zone), { help: "Fixtures keep their hour there when the clocks change." }) : nothing}
      </section>
      ${more("Entry and check-in", html`
        ${text("venue", "Venue", { most: 200, help: "Anyone can read it. A series puts it in its calendar." })}
        ${paragraph("description", "Description", { most: 2000 })}
        <div class="fields">
          ${choice("registration", "Who may enter", REGISTRATIONS)}
          ${settings.registration === "code" ? text("code", "Entry code", { most: 40, placeholder: "Make one up" }) : nothing}
          ${number("cap", settings.pairs ? "Most pairs" : "Most players", { placeholder: "No limit", help: "Any more join a waiting list." })}
        </div>
        ${check("check_in", "Players must check in", { help: "Whoever hasn't by the start is left out." })}
        ${settings.check_in && (series || Number(settings.starts_ms)) ? number("check_in_s", "Check-in opens, in minutes before the start", minutes("At once")) : nothing}
        ${check("unlisted", "Unlisted", { help: "Only those with the link can find it." })}`)}
      ${more("Teams", teamFields(settings, changed))}
      ${more("Rounds and time", html`<div class="fields">
        ${choice("release", "Each round starts", RELEASES, { help: settings.release === "director" ? "Until you release a round, you can change its pairings." : "A round starts once the one before it is over, with no draft for you to check." })}
        ${settings.release === "director" ? nothing : number("break_s", "Minutes between rounds", minutes("None"))}
        ${kind === "league" ? nothing : terms.number("time_cap_s", "Time cap, in minutes", minutes("None", inPerson() ? "It is shown as a timer on the projector and on phones." : "Then matches are ranked as they stand."))}
        ${inPerson() && kind !== "league" ? check("manual_timer", "I start each round's timer", { help: "Once everyone has sat down." }) : nothing}
        ${terms.number("warning_s", "Warning, in minutes before the cap", minutes("A tenth of it"))}
        ${number("no_show_s", "Minutes to take a seat", minutes("Start at once", "The absent then forfeit."))}
        ${number("no_shows_to_withdraw", "Withdraw after forfeits in a row", { placeholder: "2" })}
      </div>`)}
      ${more("Points and tie-breaks", options ? scoringFields(settings, asSeated(), changed) : nothing, started)}
      ${more("Spectators", html`${terms.number("delay_s", "Delay, in seconds", { most: 3600, placeholder: "None", help: "Results are made public this late too." })}
        ${field("Casters", html`<input name="casters" autocapitalize="none" value=${(settings.terms.casters ?? []).join(", ")} />`, "Usernames or player ids, with commas. They see every secret, and can't be entrants.")}
        ${number("bot_pace_ms", "Least time for a bot's move, in milliseconds", { most: 10_000, placeholder: "None" })}`)}
      ${event ? field("Reason", html`<input name="reason" maxlength="500" />`, "For the event's log, which entrants can read.") : nothing} ${save.refusal}
      <div class="row">
        <button class="primary" ?disabled=${save.busy}>${series?.button ?? (event ? "Save the settings" : `Create the ${kind}`)}</button>
        <a class="button" href=${series?.back ?? (event ? addressOf(event, "/desk") : "/events")} @click=${forget}>Cancel</a>
      </div>
    </form>`);
    if (signal.aborted) return;
    typed.restore(document.querySelector("form.settings"));
    remember();
  }

  title(series?.heading ?? (event ? `Settings · ${settings.name}` : "New event"));
  draw();
}
