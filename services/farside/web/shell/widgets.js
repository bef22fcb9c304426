// Small pieces that many pages share.

import { html, nothing } from "../vendor/lit-html.js";
import { Refusal } from "./api.js";

export const refusal = (message) => (message ? html`<p class="refusal" role="alert">${message}</p>` : nothing);

/** Something that a button or a form does: it runs one at a time, and keeps its refusal to show beside it. */
export class Action {
  busy = false;
  #message = "";
  #work;
  #redraw;

  constructor(work, redraw) {
    this.#work = work;
    this.#redraw = redraw;
  }

  run = async (...given) => {
    given[0]?.preventDefault?.();
    if (this.busy) return;
    [this.busy, this.#message] = [true, ""];
    this.#redraw();
    try {
      await this.#work(...given);
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      this.#message = error.message;
    }
    this.busy = false;
    this.#redraw();
  };

  get refusal() {
    return refusal(this.#message);
  }
}

/** A row of buttons of which one is pressed. `choices` are `[value, words]`. */
export const switcher = (label, choices, current, choose) => html`
  <div class="switcher" role="group" aria-label=${label}>
    ${choices.map(
      ([value, words]) =>
        html`<button type="button" aria-pressed=${value === current} @click=${() => choose(value)}>${words}</button>`,
    )}
  </div>
`;

async function copy({ currentTarget: button }) {
  const input = button.previousElementSibling;
  input.select();
  // Plain HTTP withholds navigator.clipboard.
  const copied = await (navigator.clipboard?.writeText(input.value) ?? Promise.reject()).then(
    () => true,
    () => document.execCommand("copy"),
  );
  button.textContent = copied ? "Copied" : "Copy it by hand";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

export const linkToCopy = (label, path) => textToCopy(label, new URL(path, location.href).href);

export const textToCopy = (label, text) => html`
  <div class="row tight">
    <input class="grow" readonly aria-label=${label} .value=${text} />
    <button type="button" @click=${copy}>Copy</button>
  </div>
`;

/** Offers the code that puts the page at `/embed` + `path` in another site. */
export const embedButton = (path, kind = "") =>
  html`<button class=${kind} @click=${async () => (await import("../embed/offer.js")).offerEmbed(path)}>Embed</button>`;

/** Has the browser save `parts`, which are strings, as a file. */
export function saveFile(name, type, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `pairs` are `[name, words]`. Those that are false are left out. */
export const facts = (pairs) =>
  html`<dl class="facts">${pairs.filter(Boolean).map(([name, words]) => html`<dt>${name}</dt><dd>${words}</dd>`)}</dl>`;

export const tag = (words, kind = "") => (words ? html`<span class="tag ${kind}">${words}</span>` : nothing);

/** A field in a closed section can't show its complaint. For a form's `@invalid`. */
export const revealInvalid = { capture: true, handleEvent: ({ target }) => target.closest("details")?.setAttribute("open", "") };

/** Runs `redraw` every second while the page is open and `wanted()`. */
export function everySecond(wanted, redraw, signal) {
  const timer = setInterval(() => wanted() && redraw(), 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** `control` is an input, a select or a textarea. */
export const field = (label, control, help = "") =>
  html`<label class="field">${label}${control}${help ? html`<small>${help}</small>` : nothing}</label>`;

export const checkbox = (name, label, { checked = false, help = "" } = {}) => html`
  <label class="field check">
    <input type="checkbox" name=${name} ?checked=${checked} />${label}${help ? html`<small>${help}</small>` : nothing}
  </label>
`;

/** `choices` are `[value, words]`. */
export const select = (name, choices, chosen) => html`
  <select name=${name}>
    ${choices.map(([value, words]) => html`<option value=${value} ?selected=${value === chosen}>${words}</option>`)}
  </select>
`;

/** A submitted form's values by name. */
export const valuesOf = (event) => Object.fromEntries(new FormData(event.target));

/** "round_limit" as "Round limit". */
export const inWords = (name) => name.replace(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function ordinal(rank) {
  const endings = { one: "st", two: "nd", few: "rd", other: "th" };
  return rank + endings[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)];
}

/** A moment, in the reader's zone. */
export function when(unixMs) {
  const date = new Date(unixMs);
  const words = date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html`<time datetime=${date.toISOString()}>${words}</time>`;
}

/** A length of time as a clock shows it. */
export function clockTime(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  if (days) return `${days} d ${hours} h`;
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** Loads a style sheet, once. */
export function addStyles(href) {
  if (!href || document.querySelector(`link[href="${href}"]`)) return null;
  return new Promise((settled) => {
    const link = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href,
      onload: settled,
      onerror: settled,
    });
    document.head.append(link);
  });
}
