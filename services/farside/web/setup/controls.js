// A control for each kind of value. A `place` is `{shape, value, set, path, label, faults}`: see `control`.

import { inWords } from "../shell/widgets.js";
import { Directive, directive } from "../vendor/directive.js";
import { html, nothing } from "../vendor/lit-html.js";

const RADIOS_MAX = 4;
const LINE_CHARACTERS_MAX = 200;
const KIND_WORDS = {
  text: "Text",
  number: "A number",
  switch: "Yes or no",
  choice: "A choice",
  list: "A list",
  table: "Named values",
  group: "Several values",
};

export const idOf = (path) => `option-${encodeURIComponent(path)}`;
const automatic = (shape) => shape.empty ?? "Automatic";

/** Puts `text` in an input, unless what is being typed there already means the same. */
const showing = directive(
  class extends Directive {
    update({ element }, [text, means = (typed) => typed === text]) {
      if (!means(element.value)) element.value = text;
    }
  },
);

/** A place's own fault, or with `inside` the first of those within it. */
export function faultAt({ path, faults }, inside = false) {
  return faults.get(path) ?? (inside ? [...faults].find(([at]) => at.startsWith(`${path}.`))?.[1] : undefined);
}

export const faultLine = (path, fault) =>
  fault ? html`<p class="fault" id="${idOf(path)}-fault" role="alert" tabindex="-1">${fault}</p>` : nothing;

export const helpLine = ({ shape, path }) =>
  shape.description ? html`<small id="${idOf(path)}-help">${shape.description}</small>` : nothing;

const describers = (place) =>
  [place.shape.description && "help", faultAt(place) && "fault"]
    .filter(Boolean)
    .map((part) => `${idOf(place.path)}-${part}`)
    .join(" ") || nothing;

const invalid = (place) => (faultAt(place) ? "true" : nothing);

const labelled = (place, input, look = "") => html`<div class="option ${look}">
  <label id="${idOf(place.path)}-label" for=${idOf(place.path)}>${place.label}</label>${helpLine(place)}${input}${faultLine(place.path, faultAt(place))}
</div>`;

const grouped = (place, body, look = "") => html`<fieldset class="option ${look}" aria-describedby=${describers(place)}>
  <legend>${place.label}</legend>${helpLine(place)}${body}${faultLine(place.path, faultAt(place))}
</fieldset>`;

function number(place) {
  const { shape, value, set, label } = place;
  const read = (typed) => {
    const text = typed
      .trim()
      .replace(/,(?=\d{3}\b)/g, "")
      .replace(",", ".");
    if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) return text ? typed : null;
    return Number((text * shape.per_unit).toPrecision(15));
  };
  const [known, stride] = [typeof value === "number", shape.multipleOf ?? shape.per_unit];
  const [least = -Infinity, most = Infinity] = [shape.minimum, shape.maximum];
  const nudge = (by) =>
    set(known ? Math.min(most, Math.max(least, Number((value + by * stride).toPrecision(15)))) : shape.fresh);
  // A phone's keypad for numbers has no minus sign.
  const keys = least < 0 ? "text" : shape.type === "integer" && shape.per_unit === 1 ? "numeric" : "decimal";
  const button = (by, words, sign, off) =>
    html`<button type="button" class="icon" tabindex="-1" aria-label=${words} aria-describedby="${idOf(place.path)}-label" ?disabled=${off} @click=${() => nudge(by)}>${sign}</button>`;
  const arrows = (event) => {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    nudge(by);
  };
  const input = html`<div class="stepper">
    ${button(-1, "Less", "−", known && value <= least)}
    <input id=${idOf(place.path)} inputmode=${keys} autocomplete="off" placeholder=${shape.nullable ? automatic(shape) : nothing}
      aria-describedby=${describers(place)} aria-invalid=${invalid(place)} @keydown=${arrows} @input=${({ target }) => set(read(target.value))}
      ${showing(String(known ? shape.shown(value) : (value ?? "")), (typed) => read(typed) === value)} />
    ${button(1, "More", "+", known && value >= most)}
  </div>`;
  return labelled({ ...place, label: shape.unit ? `${label} (${shape.unit})` : label }, input, "amount");
}

function text(place) {
  const { shape, value, set } = place;
  const typed = ({ target }) => set(target.value || (shape.nullable ? null : ""));
  const [id, placeholder] = [idOf(place.path), shape.nullable ? automatic(shape) : (shape.empty ?? nothing)];
  return labelled(
    place,
    shape.maxLength > LINE_CHARACTERS_MAX
      ? html`<textarea id=${id} rows="3" placeholder=${placeholder} aria-describedby=${describers(place)}
          aria-invalid=${invalid(place)} @input=${typed} ${showing(value ?? "")}></textarea>`
      : html`<input id=${id} type=${shape.format === "date" ? "date" : "text"} autocomplete="off" placeholder=${placeholder}
          aria-describedby=${describers(place)} aria-invalid=${invalid(place)} @input=${typed} ${showing(value ?? "")} />`,
  );
}

const tick = (place) => html`<div class="option">
  <label class="tick">
    <input id=${idOf(place.path)} type="checkbox" .checked=${Boolean(place.value)} aria-describedby=${describers(place)}
      @change=${({ target }) => place.set(target.checked)} />${place.label}
  </label>
  ${helpLine(place)}${faultLine(place.path, faultAt(place))}
</div>`;

/** Radio buttons as cards. `choices` are `{title, help, chosen, choose}`. */
export const cards = (name, choices) => html`<div class="choices">
  ${choices.map(
    ({ title, help, chosen, choose }) => html`<label class="choice ${chosen ? "chosen" : ""}">
      <input type="radio" name=${name} .checked=${chosen} @change=${choose} />
      <span>${title}</span>${help ? html`<small>${help}</small>` : nothing}
    </label>`,
  )}
</div>`;

function menu(place, choices) {
  const help = choices.find(({ chosen }) => chosen)?.help;
  return labelled(
    place,
    html`<select id=${idOf(place.path)} aria-describedby=${describers(place)} aria-invalid=${invalid(place)}
        @change=${({ target }) => choices[target.selectedIndex].choose()}>
        ${choices.map(({ title, chosen }) => html`<option .selected=${chosen}>${title}</option>`)}
      </select>${help ? html`<small>${help}</small>` : nothing}`,
  );
}

function choice(place) {
  const { shape, value, set } = place;
  const all = shape.nullable ? [{ value: null, title: automatic(shape) }, ...shape.choices] : shape.choices;
  const choices = all.map((each) => ({ ...each, chosen: each.value === value, choose: () => set(each.value) }));
  const roomy = choices.length <= RADIOS_MAX && !place.path.includes(".");
  return roomy ? grouped(place, cards(idOf(place.path), choices)) : menu(place, choices);
}

function inside(place, shape, key, label) {
  const { value, set, path } = place;
  const put = (each) =>
    set(Array.isArray(value) ? Object.assign([...value], { [key]: each }) : { ...value, [key]: each });
  return { ...place, shape, label, value: value[key], path: `${path}.${key}`, set: put };
}

/** The place that `keys` lead to, inside this one. */
export const placeAt = (start, keys) =>
  keys.reduce((place, key) => {
    const shape = place.shape.partOf(place.value, key);
    return inside(place, shape, key, shape.title);
  }, start);

function group(place) {
  const parts = place.shape.parts.filter(({ fixed }) => !fixed);
  return grouped(
    place,
    parts.map((part) => control(inside(place, part, part.key, part.title))),
    "nested",
  );
}

/** Rows that can be added and removed. The focus goes to what is added, and never falls off the page. */
function rows(place, drawn, add, remove) {
  const { maxItems, maxProperties } = place.shape;
  const adder = () => document.getElementById(`${idOf(place.path)}-add`);
  const added = () => {
    add();
    adder().previousElementSibling.querySelector("input, select, textarea, button").focus();
  };
  const removed = (index) => {
    remove(index);
    adder().focus();
  };
  const row = (markup, index) => html`<div class="entry">
    <div class="stack">${markup}</div>
    <button type="button" class="icon quiet" aria-label="Remove ${index + 1} from ${place.label}" @click=${() => removed(index)}>✕</button>
  </div>`;
  return grouped(
    place,
    html`${drawn.map(row)}<button type="button" id="${idOf(place.path)}-add" aria-label="Add to ${place.label}"
      ?disabled=${drawn.length >= (maxItems ?? maxProperties)} @click=${added}>Add</button>`,
    "nested",
  );
}

function list(place) {
  const { shape, value, set, label } = place;
  const { item } = shape;
  if (shape.uniqueItems && item.choices) {
    const toggle = (each) => (on) => set(on ? [...value, each] : value.filter((other) => other !== each));
    const one = ({ value: each, title, help }) =>
      tick({
        ...place,
        shape: { description: help },
        path: `${place.path}.=${each}`,
        label: title,
        value: value.includes(each),
        set: toggle(each),
      });
    return grouped(place, item.choices.map(one), "nested");
  }
  const drawn = value.map((_, index) => control(inside(place, item, index, `${label} ${index + 1}`)));
  return rows(
    place,
    drawn,
    () => set([...value, item.fresh]),
    (gone) => set(value.filter((_, index) => index !== gone)),
  );
}

function table(place) {
  const { shape, value, set, label } = place;
  const entries = Object.entries(value);
  const rename =
    (old) =>
    ({ target }) => {
      const taken = target.value !== old && Object.hasOwn(value, target.value);
      target.setCustomValidity(taken ? "Another one has this name." : "");
      if (taken) target.reportValidity();
      else set(Object.fromEntries(entries.map(([key, each]) => [key === old ? target.value : key, each])));
    };
  const drawn = entries.map(
    (
      [key],
      index,
    ) => html`<label class="field">${label} ${index + 1}: name<input required .value=${key} @change=${rename(key)} /></label>
      ${control(inside(place, shape.item, key, `${label} ${index + 1}: value`))}`,
  );
  const unused = (count) => (Object.hasOwn(value, `Name ${count}`) ? unused(count + 1) : `Name ${count}`);
  const add = () => set({ ...value, [unused(entries.length + 1)]: shape.item.fresh });
  return rows(place, drawn, add, (gone) => set(Object.fromEntries(entries.filter((_, index) => index !== gone))));
}

/** A value of several kinds, or a whole group or list that may be left out: first which, and then the value. */
function either(place) {
  const { shape, value, set, path, label } = place;
  const present = value === null ? null : shape.kinds ? shape.kindFor(value) : shape;
  const name = (kind) => (shape.kinds ? inWords(kind.className ?? KIND_WORDS[kind.kind]) : "My own");
  const choices = (shape.kinds ?? [shape]).map((kind) => ({
    title: name(kind),
    chosen: kind === present,
    choose: () => set(kind.fresh),
  }));
  if (shape.nullable) choices.unshift({ title: automatic(shape), chosen: !present, choose: () => set(null) });
  const chosen = present && {
    ...place,
    shape: present,
    label: shape.kinds ? `${label}: ${name(present).toLowerCase()}` : label,
  };
  return html`${menu({ ...place, path: `${path}:kind` }, choices)}
    ${chosen ? CONTROLS[present.kind](chosen) : faultLine(path, faultAt(place))}`;
}

const CONTROLS = { number, text, switch: tick, choice, group, list, table, either };

/** `set(value)` changes the value at `path`, and `faults` has the form's faults by path. */
export function control(given) {
  const { shape } = given;
  const usual = "default" in shape ? shape.default : shape.nullable ? null : shape.fresh;
  const place = { ...given, value: given.value === undefined ? usual : given.value };
  const optional = shape.nullable && ["group", "list", "table"].includes(shape.kind);
  return CONTROLS[optional ? "either" : shape.kind](place);
}
