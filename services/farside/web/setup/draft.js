// Fields that edit one object in place, so that what a form doesn't touch goes back exactly as it came.

import { field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export const [MINUTES, HOURS] = [60, 3_600];

/** Each field takes a key of `target`, a label, and `{help, …}`. A key for which `locked` holds can't be changed. */
export function fieldsOf(target, changed, locked = () => false) {
  const set = (key, read) => ({ target: input }) => changed((target[key] = read(input)));
  return {
    text: (key, label, { help, most, required = false, placeholder = nothing } = {}) =>
      field(label, html`<input maxlength=${most ?? nothing} ?required=${required} placeholder=${placeholder} ?disabled=${locked(key)}
        .value=${target[key] ?? ""} @change=${set(key, ({ value }) => value)} />`, help),

    paragraph: (key, label, { help, most }) =>
      field(label, html`<textarea rows="3" maxlength=${most} .value=${target[key] ?? ""} @change=${set(key, ({ value }) => value)}></textarea>`, help),

    /** Empty is 0, which leaves it to the server, unless `zero` is a value in its own right. */
    number(key, label, { help, most, unit = 1, whole = unit === 1, placeholder = nothing, zero = false } = {}) {
      const shown = target[key] || (zero && target[key] === 0) ? String(Number((target[key] / unit).toPrecision(10))) : "";
      const read = ({ value }) => (value === "" && zero ? null : Number(value) * unit);
      return field(label, html`<input type="number" min="0" max=${most ?? nothing} step=${whole ? 1 : "any"} placeholder=${placeholder}
        ?disabled=${locked(key)} .value=${shown} @change=${set(key, read)} />`, help);
    },

    /** `choices` are `[value, words]`. */
    choice: (key, label, choices, { help } = {}) =>
      field(label, html`<select ?disabled=${locked(key)} @change=${set(key, ({ selectedIndex }) => choices[selectedIndex][0])}>
        ${choices.map(([value, words]) => html`<option .selected=${value === (target[key] ?? choices[0][0])}>${words}</option>`)}
      </select>`, help),

    check: (key, label, { help } = {}) => html`<label class="field check">
      <input type="checkbox" ?disabled=${locked(key)} .checked=${Boolean(target[key])} @change=${set(key, ({ checked }) => checked)} />
      ${label}${help ? html`<small>${help}</small>` : nothing}
    </label>`,

    /** Unix milliseconds, typed and shown in the reader's zone. */
    moment(key, label, { help } = {}) {
      const at = Number(target[key] ?? 0);
      const shown = at ? new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : "";
      const zone = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
      return field(label, html`<input type="datetime-local" ?disabled=${locked(key)} .value=${shown}
        @change=${set(key, ({ value }) => (value ? new Date(value).getTime() : 0))} />`, `In your time zone, ${zone}. ${help}`);
    },
  };
}
