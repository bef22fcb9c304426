// Draws a costly part of a board again only when something that it depends on has changed.

import { Directive, directive } from "../vendor/directive.js";
import { noChange } from "../vendor/lit-html.js";

class Guard extends Directive {
  #before;

  render(values, draw) {
    const before = this.#before;
    this.#before = values;
    return before?.length === values.length && values.every((value, index) => value === before[index])
      ? noChange
      : draw();
  }
}

export const guard = directive(Guard);
