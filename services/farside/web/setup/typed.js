// What has been typed into a form's named fields, kept for this tab through redrawing, Back and a reload.

import { keep, kept } from "../shell/storage.js";

/** `basis` is what the form was drawn from. If that has changed since, what was typed may not fit, and is dropped. */
export function keptForm(name, basis) {
  const form = kept(`form.${name}`, "sessionStorage");
  return JSON.stringify(form?.basis) === JSON.stringify(basis) ? form.draft : null;
}

export const keepForm = (name, basis, draft) => keep(`form.${name}`, { basis, draft }, "sessionStorage");

// A game's options keep their own values.
const isOurs = ({ name }) => name && !name.startsWith("option-");

const offers = ({ options }, value) => !options || [...options].some((option) => option.value === value);

export class Typed {
  /** By name: a checkbox's state, or any other field's text. Only what the reader has touched. */
  values;

  constructor(values = {}) {
    this.values = values;
  }

  /** For a form's `@input`. Whether it was one of these fields. */
  note({ target }) {
    if (!isOurs(target)) return false;
    this.values[target.name] = target.type === "checkbox" ? target.checked : target.value;
    return true;
  }

  /** After each drawing. A menu that doesn't offer the kept choice stays as it is. */
  restore(form) {
    for (const field of form?.elements ?? []) {
      const value = isOurs(field) ? this.values[field.name] : undefined;
      if (typeof value !== (field.type === "checkbox" ? "boolean" : "string")) continue;
      if (field.type === "checkbox") field.checked = value;
      else if (field.value !== value && offers(field, value)) field.value = value;
    }
  }
}
