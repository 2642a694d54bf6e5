// Completes the tag under the caret, as ARIA's combobox with a list. Nothing is chosen until an arrow key is pressed.

import { ask } from "./server.js";

const PAUSE = 80;

class TagCompletion extends HTMLElement {
  #input;
  #list = Object.assign(document.createElement("ul"), { className: "popup", role: "listbox", ariaLabel: "Matching tags", hidden: true });
  #timer;

  connectedCallback() {
    const input = (this.#input = this.querySelector("input"));
    this.#list.id = `${input.id}-completions`;
    this.append(this.#list);
    Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
    Object.assign(input, { autocomplete: "off", autocapitalize: "none", spellcheck: false });
    input.setAttribute("aria-controls", this.#list.id);

    input.addEventListener("input", () => {
      this.#highlight(null);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#lookUp(), PAUSE);
    });
    input.addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
    input.addEventListener("blur", () => this.#show([]));
    this.#list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the field
  }

  /** The word at the caret, and the text on each side of it. */
  #split() {
    const { value, selectionStart: caret } = this.#input;
    const before = value.slice(0, caret).replace(/[^\s,]*$/, "");
    const after = value.slice(caret).replace(/^[^\s,]*/, "");
    return { before, word: value.slice(before.length, value.length - after.length), after };
  }

  async #lookUp() {
    const { before, word, after } = this.#split();
    if (!word) return this.#show([]);
    const response = await ask(`${this.dataset.url}?${new URLSearchParams({ q: word })}`).catch(() => null);
    const tags = response ? (await response.json()).tags : [];
    if (word !== this.#split().word || document.activeElement !== this.#input) return;
    const present = `${before} ${after}`.split(/[\s,]+/);
    this.#show(tags.filter((tag) => !present.includes(tag.name)));
  }

  #show(tags) {
    this.#list.replaceChildren(...tags.map((tag, position) => this.#option(tag, position)));
    this.#list.hidden = !tags.length;
    this.#input.ariaExpanded = String(tags.length > 0);
    this.#highlight(null);
  }

  #option(tag, position) {
    const option = Object.assign(document.createElement("li"), { role: "option", id: `${this.#list.id}-${position}` });
    const note = tag.synonym ? `for ${tag.synonym}` : tag.description;
    option.append(
      Object.assign(document.createElement("b"), { textContent: tag.name }),
      " ",
      Object.assign(document.createElement("span"), { className: "hint", textContent: note }),
    );
    option.addEventListener("click", () => this.#take(tag.name));
    return option;
  }

  #highlight(chosen) {
    for (const option of this.#list.children) option.ariaSelected = String(option === chosen);
    if (chosen) this.#input.setAttribute("aria-activedescendant", chosen.id);
    else this.#input.removeAttribute("aria-activedescendant");
  }

  /** Returns whether the key was the list's. */
  #press({ key, isComposing }) {
    if (this.#list.hidden || isComposing) return false;
    const list = this.#list;
    const current = list.querySelector("[aria-selected=true]");
    if (key === "ArrowDown") this.#highlight(current?.nextSibling ?? list.firstChild);
    else if (key === "ArrowUp") this.#highlight(current?.previousSibling ?? list.lastChild);
    else if (key === "Escape") this.#show([]);
    else if (current && (key === "Enter" || key === "Tab")) current.click();
    else return false;
    return true;
  }

  #take(name) {
    const { before, after } = this.#split();
    const head = `${before}${name} `;
    this.#input.value = head + after.replace(/^[\s,]+/, "");
    this.#input.setSelectionRange(head.length, head.length);
    this.#input.dispatchEvent(new Event("input", { bubbles: true })); // for the draft
    clearTimeout(this.#timer);
    this.#show([]);
  }
}

customElements.define("tag-completion", TagCompletion);
