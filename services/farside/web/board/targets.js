// Marks an element as something to point at. The board's host does the rest.

import { Directive, directive } from "../vendor/directive.js";
import { noChange } from "../vendor/lit-html.js";

/** What each marked element stands for. */
export const targets = new WeakMap();

function set(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

class Target extends Directive {
  #marked;

  update({ element }, [kind, value, label, options = {}]) {
    const live = Boolean(value);
    const button = element instanceof HTMLButtonElement;
    const explains = Boolean(options.about || options.why);
    if (!live && !explains && !targets.has(element) && !button) return noChange;
    targets.set(element, live || explains ? { kind: live ? kind : null, value, label, ...options } : null);
    // A large map has hundreds of targets, and few of them change at a step.
    const marks = live ? `${kind} ${options.pressed} ${label}` : explains && (options.why ? "why" : "about");
    if (marks && marks === this.#marked) return noChange;
    this.#marked = marks;
    set(element, "data-target", live ? kind : null);
    set(element, "data-explains", !live && explains ? (options.why ? "why" : "about") : null);
    set(element, "aria-label", live ? label : null);
    set(element, "aria-pressed", live ? options.pressed : null);
    if (button) {
      // A disabled button hears no touch, so it couldn't say why it is off.
      element.disabled = !live && !explains;
      set(element, "aria-disabled", !live && explains ? true : null);
    } else {
      set(element, "role", live ? "button" : null);
      // An element that loses its tabindex drops the keyboard's place on the board.
      set(element, "tabindex", live ? 0 : explains || element === document.activeElement ? -1 : null);
    }
    return noChange;
  }
}

class Explain extends Directive {
  update({ element }, [about]) {
    targets.set(element, about ? { kind: null, about } : null);
    set(element, "data-explains", about ? "about" : null);
    set(element, "tabindex", about ? -1 : null);
    return noChange;
  }
}

class Typing extends Directive {
  update({ element }, [typed, name]) {
    element.dataset.typing = name;
    if (element.value !== (typed[name] ?? "")) element.value = typed[name] ?? "";
    return noChange;
  }
}

const target = directive(Target);

export const play = (move, label, options) => target("play", move, label, options);
export const step = (draft, label, options) => target("step", draft, label, options);
export const look = (settings, label, options) => target("look", settings, label, options);
export const typing = directive(Typing);
export const explain = directive(Explain);
