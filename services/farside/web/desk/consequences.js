// What an order would do, shown in its form before it is sent.

import { html, nothing, render } from "../vendor/lit-html.js";

const list = (heading, sentences) =>
  sentences.length
    ? html`<strong>${heading}</strong><ul>${sentences.map((each) => html`<li>${each}</li>`)}</ul>`
    : nothing;

export class Consequences {
  /** Goes in the form. */
  element = document.createElement("div");
  #ask;
  #shown = "";

  /** `call` is the order's name, such as "SetResult". */
  constructor(view, call) {
    const field = call.replace(/(.)([A-Z])/g, "$1_$2").toLowerCase();
    this.#ask = (request) => view.ask("PreviewOrder", { [field]: request });
    this.element.setAttribute("role", "status");
    this.element.hidden = true;
  }

  /** Gives whether there were changes that the director hadn't been shown. `prompt` says how to agree to them. */
  async show(request, prompt = "") {
    const { changes, stays } = await this.#ask(request);
    const isNews = changes.length > 0 && changes.join() !== this.#shown;
    this.#shown = changes.join();
    this.element.hidden = !changes.length && (Boolean(prompt) || !stays.length);
    render(
      html`<div class="notice consequences">
        ${list("What this changes", changes)} ${list("What stays", stays)}
        ${isNews && prompt ? html`<strong>${prompt}</strong>` : nothing}
      </div>`,
      this.element,
    );
    if (isNews) this.element.closest("form")?.scrollIntoView({ block: "end" });
    return isNews;
  }
}
