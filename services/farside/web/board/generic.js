// The board of a game that ships none: its view as tables, and its offers as one question after another.

import { inWords } from "../shell/widgets.js";
import { choices, html, matching, nothing, offered, play, regions, step, typing } from "./kit.js";
import { isChoice } from "./offers.js";

const WHOLE_MOVES_LISTED_MAX = 12;

const isNested = (value) => typeof value === "object" && value !== null;

function brief(value) {
  if (Array.isArray(value)) return value.map((each) => (isNested(each) ? `(${brief(each)})` : brief(each))).join(", ") || "none";
  if (isNested(value)) return Object.entries(value).map(([name, each]) => `${name.replaceAll("_", " ")} ${brief(each)}`).join(", ");
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "–");
}

const isLong = (value) => isNested(value) && (!Array.isArray(value) || value.some(isNested));

function described(value) {
  if (!isLong(value)) return brief(value);
  if (Array.isArray(value)) return html`<ol>${value.map((each, index) => html`<li><small>${index}</small> ${brief(each)}</li>`)}</ol>`;
  const fields = Object.entries(value).sort(([, one], [, other]) => isLong(one) - isLong(other));
  return html`<dl>${fields.map(([name, each]) => html`<div class=${isLong(each) ? "long" : ""}><dt>${inWords(name)}</dt><dd>${described(each)}</dd></div>`)}</dl>`;
}

function detailOf({ kind, ...fields }) {
  const values = Object.values(fields);
  return values.length === 1 && typeof values[0] === "string" ? values[0] : brief(fields);
}

const labelOf = (move) => [inWords(move.kind), detailOf(move)].filter(Boolean).join(": ");

/** The first field on which the offers that agree with the draft still differ. */
function openField(offers, draft) {
  const left = matching(offers, draft);
  const open = (name) => left.some((offer) => isChoice(offer[name])) || choices(left, {}, name).length > 1;
  return left.flatMap(Object.keys).find((name) => !(name in draft) && open(name));
}

function answer(offers, draft, words) {
  const move = openField(offers, draft) ? null : offered(offers, draft);
  const target = move ? play(move, labelOf(move)) : step(matching(offers, draft).length && draft, labelOf(draft));
  return html`<button ${target}>${words}</button>`;
}

const headingOf = (draft, field) => html`<p class="hint">${labelOf(draft)}. Which ${inWords(field).toLowerCase()}?</p>`;

function question({ offers, draft, typed }) {
  if (!draft.kind && offers.length <= WHOLE_MOVES_LISTED_MAX && !offers.flatMap(Object.values).some(isChoice)) {
    const [{ kind, ...fields }] = offers;
    const [field, ...more] = Object.keys(fields);
    const alike = field && !more.length && offers.every((move) => move.kind === kind && field in move);
    return html`${alike ? headingOf({ kind }, field) : nothing}
      <div class="row">${offers.map((move) => answer(offers, move, alike ? brief(move[field]) : labelOf(move)))}</div>`;
  }
  const field = draft.kind ? openField(offers, draft) : "kind";
  if (!field) return html`<div class="row">${answer(offers, draft, labelOf(draft))}</div>`;
  const choice = matching(offers, draft).find((offer) => isChoice(offer[field]))?.[field];
  const button = (value, words = brief(value)) => answer(offers, { ...draft, [field]: value }, words);
  const heading = draft.kind ? headingOf(draft, field) : nothing;
  if (choice?.choose === "cell" && choice.width) {
    return html`${heading}<div class="cells" .style=${`--across: ${choice.width}`}>${[...choice.mask].map((_, cell) => button(cell))}</div>`;
  }
  return html`${heading}
    <div class="row">${choices(offers, draft, field).map((value) => button(value, field === "kind" ? inWords(value) : undefined))}</div>
    ${choice?.choose === "text"
      ? html`<div class="row tight">
          <input class="grow" aria-label=${inWords(field)} maxlength=${choice.longest} ${typing(typed, field)} />
          ${button(typed[field] ?? "", "Send")}
        </div>`
      : nothing}`;
}

export default (table) =>
  regions({
    prompt: table.offers.length ? "Choose a move." : "",
    stage: html`<div class="generic">
      <div class="card" tabindex="0" role="group" aria-label="The position">${described(table.view)}</div>
      ${table.offers.length ? html`<div class="moves">${question(table)}</div>` : nothing}
    </div>`,
  });
