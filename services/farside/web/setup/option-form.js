// A game's options in a form: its presets, its chief options, and the rest folded away, each with its fault.

import { call } from "../shell/api.js";
import { Directive, directive } from "../vendor/directive.js";
import { html, nothing } from "../vendor/lit-html.js";
import { cards, control, faultAt, faultLine, helpLine, idOf, placeAt } from "./controls.js";
import { drawnBy, editorOf } from "./editors.js";
import { placedFault, plainFaults } from "./faults.js";
import { optionInWords, presetsToOffer, rankedOf, withDefaults } from "./options.js";
import { optionsOf } from "./schema.js";

const CHECK_AFTER_MS = 250;

/** Opens a fold when `wanted` turns true, and never closes it under the reader's hands. */
const unfolded = directive(
  class extends Directive {
    update({ element }, [wanted]) {
      if (wanted && !this.was) element.open = true;
      this.was = wanted;
    }
  },
);

/** Brings a form's first fault into view, with the focus on its field. Whether there is one. */
export function showFault(form) {
  const fault = form.querySelector(".fault");
  if (!fault) return false;
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(fault);
  (form.querySelector(`[aria-describedby~="${fault.id}"][aria-invalid]`) ?? fault).focus({ preventScroll: true });
  fault.scrollIntoView({ block: "center" });
  return true;
}

export class OptionForm {
  #options;
  #redraw;
  #signal;
  #seats;
  /** By option: what its editor remembers between drawings, while it is open. */
  #editing = new Map();
  /** The reader's own options, since a preset took their place. */
  #own = null;
  #asked = "";
  #timer;
  #refused = new Map();
  #whileUnrated = {};
  rated = false;
  /** Whether the last options that the game accepted put every seat in one team. */
  cooperative = false;

  /** `values` are the options that have been set. `redraw` is called at each change, and must draw at once. */
  constructor(game, values, redraw, signal) {
    this.game = game;
    this.#options = optionsOf(game);
    this.#redraw = redraw;
    this.#signal = signal;
    this.values = Object.fromEntries(
      Object.entries(values ?? {}).filter(([name]) => this.#options.some(({ key }) => key === name)),
    );
  }

  /** Takes up a game that its designer has just saved. An option keeps its value if it is still of the same kind. */
  follow(game) {
    const [before, options] = [this.#options, optionsOf(game)];
    const kindIn = (shapes, name) => shapes.find(({ key }) => key === name)?.kind;
    this.values = Object.fromEntries(
      Object.entries(this.values).filter(([name]) => kindIn(before, name) === kindIn(options, name)),
    );
    [this.game, this.#options] = [game, options];
  }

  /** Turning rated play on sets the ranked preset's options, and turning it off puts back what they replaced. */
  rate(rated) {
    if (rated === this.rated) return;
    const [ranked, values] = [rankedOf(this.game)?.options ?? {}, { ...this.values }];
    if (rated) this.#whileUnrated = this.values;
    for (const key in ranked) {
      values[key] = structuredClone((rated ? ranked : this.#whileUnrated)[key]);
      if (values[key] === undefined) delete values[key];
    }
    [this.rated, this.values] = [rated, values];
  }

  get changed() {
    return this.#options.filter((option) => !option.isUsual(this.values[option.key]));
  }

  get #faults() {
    const plain = plainFaults(this.#options, this.values);
    return plain.size ? plain : this.#refused;
  }

  #set = (changes) => {
    this.values = { ...this.values, ...changes };
    this.#redraw();
  };

  get #question() {
    return JSON.stringify([this.#seats, this.values, this.game.options_schema]);
  }

  /** The game alone knows which options go together, and for how many players. */
  async #check() {
    const question = this.#question;
    if (plainFaults(this.#options, this.values).size) return;
    const request = { game: this.game.id, seats: this.#seats, options: this.values };
    const check = await call("CheckOptions", request, { signal: this.#signal }).catch(({ message }) => ({
      fault: message,
    }));
    if (question !== this.#question) return;
    this.#refused = placedFault(this.#options, check);
    if (!check.fault) this.cooperative = check.cooperative;
  }

  #checkSoon() {
    if (this.#asked === this.#question) return;
    this.#asked = this.#question;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check().then(this.#redraw), CHECK_AFTER_MS);
  }

  /** The options to send. If any is at fault, it gets the focus, and this gives null. */
  async checked() {
    clearTimeout(this.#timer);
    await this.#check();
    this.#redraw();
    if (!this.#faults.size) return this.values;
    showFault(document);
    return null;
  }

  /** A preset leaves alone the chief options that it doesn't name. */
  #under(preset) {
    const chief = this.#options.filter(({ key, chief }) => chief && key in this.values);
    return {
      ...Object.fromEntries(chief.map(({ key }) => [key, this.values[key]])),
      ...structuredClone({ ...(this.rated && rankedOf(this.game)?.options), ...preset.options }),
    };
  }

  #presets() {
    const replaced = this.rated && rankedOf(this.game) && "standard";
    const presets = presetsToOffer(this.game).filter(({ name }) => name !== replaced);
    if (presets.length < 2) return nothing;
    const inForce = (preset) =>
      this.#options.every((option) => option.same(this.#under(preset)[option.key], this.values[option.key]));
    const present = presets.find((preset) => preset.name === this.preset && inForce(preset)) ?? presets.find(inForce);
    const choices = presets.map((preset) => ({
      title: preset.title,
      chosen: preset === present,
      choose: () => {
        if (!present) this.#own = this.values;
        [this.preset, this.values] = [preset.name, this.#under(preset)];
        this.#redraw();
      },
    }));
    const recall = () => {
      this.values = this.#own;
      this.#redraw();
    };
    // A preset is one tap, and must not cost a drawing for good.
    if (this.#own) choices.push({ title: "My own", chosen: !present, choose: recall });
    return html`<fieldset class="option presets" aria-describedby="option-preset-help">
      <legend>Preset</legend>${cards("option-preset", choices)}
      <small id="option-preset-help" aria-live="polite">${present?.summary ?? "Your own options. Choose a preset to start again."}</small>
    </fieldset>`;
  }

  #field(option, faults) {
    const { key } = option;
    const place = {
      shape: option,
      value: this.values[key],
      set: (value) => this.#set({ [key]: value }),
      path: key,
      label: option.title,
      faults,
    };
    return option.editor ? this.#edited(place) : control(place);
  }

  #edited(place) {
    const { shape, path, label, set, faults } = place;
    const state = this.#editing.get(path);
    const editor = state && editorOf(this.game, shape, this.#redraw);
    if (editor === null) return control(place);
    const toggle = () => {
      if (!this.#editing.delete(path)) this.#editing.set(path, {});
      this.#redraw();
    };
    const options = withDefaults(this.#options, this.values);
    // Each fault is said once: where the editor puts it, or else above the editor.
    const shown = new Set();
    const unshown = () =>
      new Map([...faults].filter(([at]) => ![...shown].some((start) => `${at}.`.startsWith(`${start}.`))));
    const fault = (keys) => {
      const at = [path, ...keys].join(".");
      const said = faultAt({ path: at, faults: unshown() }, true);
      shown.add(at);
      return faultLine(at, said);
    };
    const field = (keys, changed, title) => {
      const part = placeAt({ ...place, value: options[path] }, keys);
      shown.add(part.path);
      return control({ ...part, set: changed ?? part.set, label: title ?? part.label });
    };
    const tools = { set, setOptions: this.#set, field, fault, grid: editor?.grid, state, redraw: this.#redraw };
    const body = editor && drawnBy(editor.default, { value: options[path], options, seats: this.#seats, ...tools });
    if (body === null) return control(place);
    return html`<div class="option edited" role="group" aria-labelledby=${idOf(path)}>
      <span class="label" id=${idOf(path)}>${label}</span>${helpLine(place)}
      <button type="button" aria-expanded=${Boolean(state)} aria-label="${state ? "Done with" : "Edit"} ${label}" @click=${toggle}>${state ? "Done" : "Edit"}</button>
      ${faultLine(path, faultAt({ path, faults: unshown() }, true))}
      <div class="editor" data-editor=${this.game.id}>${state ? (body ?? "Loading…") : optionInWords(this.game, shape, this.values)}</div>
    </div>`;
  }

  /** The presets and the chief options, for a table of `seats`. */
  chief(seats) {
    this.#seats = seats;
    this.#checkSoon();
    const faults = this.#faults;
    const fields = this.#options.filter(({ chief }) => chief).map((option) => this.#field(option, faults));
    return html`<div class="options">${this.#presets()}${fields}${faultLine("", faults.get(""))}</div>`;
  }

  /** The other options. They unfold when one of them is at fault. */
  rest() {
    const [others, faults] = [this.#options.filter(({ chief }) => !chief), this.#faults];
    if (!others.length) return nothing;
    const atFault = others.some(({ key }) => faultAt({ path: key, faults }, true));
    const changed = this.changed.filter(({ chief }) => !chief).length;
    const reset = ({ target }) => {
      target.closest("details").querySelector("summary").focus();
      [this.#own, this.values] = [this.values, this.#under({ options: {} })];
      this.#redraw();
    };
    return html`<details class="fold" ${unfolded(atFault)}>
      <summary>Game options${changed ? html` <span class="tag">${changed} changed</span>` : nothing}</summary>
      <div class="options">
        ${others.map((option) => this.#field(option, faults))}
        ${changed ? html`<button type="button" @click=${reset}>Put these back to the usual</button>` : nothing}
      </div>
    </details>`;
  }
}
