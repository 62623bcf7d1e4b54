// The box in which a message is typed or edited.

import { el } from "./dom.js";
import { decode } from "./mrkdwn.js";
import { act, nameOf, session } from "./session.js";

const asTyped = (text) => decode(text.replace(/<@(\w+)>/g, (_, id) => `@${nameOf(id)}`).replace(/<(?:[^>|]*\|)?([^>]*)>/g, "$1"));

export class Composer {
  #editing = null;

  // `send(text)` resolves to something true once the message is posted.
  constructor(form, label, send) {
    this.box = el("textarea", { rows: 1, ariaLabel: label });
    this.mention = el("button.chip", { type: "button", title: "Mention the bot", onclick: () => this.#toggleMention() });
    this.hint = el("small", {});
    this.box.oninput = () => this.#showHint();
    this.box.onkeydown = (event) => {
      if (event.key === "Escape") this.reset();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#submit(send);
    };
    form.append(this.box, el("div", {}, this.mention, this.hint, el("button.primary", {}, "Send")));
  }

  draw(placeholder, needsMention) {
    this.box.placeholder = placeholder;
    Object.assign(this.mention, { textContent: `@${session.screen.app.name}`, hidden: !needsMention });
  }

  edit(message) {
    this.#editing = message.ts;
    this.#fill(asTyped(message.text));
  }

  reset() {
    this.#editing = null;
    this.box.value = "";
    this.#showHint();
  }

  async #submit(send) {
    const [text, ts] = [this.box.value, this.#editing];
    if (!text.trim()) return;
    this.reset();
    if (await (ts ? act("edit", { ts, text }) : send(text))) return;
    this.#editing = ts;
    this.#fill(text);
  }

  #toggleMention() {
    const mention = `${this.mention.textContent} `;
    this.#fill(this.box.value.startsWith(mention) ? this.box.value.slice(mention.length) : mention + this.box.value);
  }

  #fill(text) {
    this.box.value = text;
    this.box.focus();
    this.#showHint();
  }

  #showHint() {
    const [word] = this.box.value.split(" ");
    const command = word && session.screen.app.commands.find((each) => each.command.startsWith(word));
    const usage = command ? `${command.command} ${command.usage_hint ?? command.description}` : "";
    this.hint.textContent = this.#editing ? "Editing. Esc cancels." : usage;
  }
}
