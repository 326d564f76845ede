// The controls that form.py describes, as the browser's own inputs.

import { append } from "../../view/elements.js";
import { all, byId } from "./dom.js";

/**
 * @import { Link } from "../../view/link.js"
 * @typedef {{low: number, high: number, step: number, logarithmic: boolean}} Range
 * @typedef {{name: string, label: string, hint: string, place: string, hidden: boolean, value: number,
 *   range?: Range, menu?: string[]}} Control
 * @typedef {{controls: Control[], status: {text: string, problem: boolean}, report: string, code: string,
 *   live: boolean, future: boolean, tool: string, canUndo: boolean, address: string, example: string | null,
 *   isLab: boolean, guide: string | null, tools: string[], starter: string,
 *   question: {text: string, answers: string[]} | null}} Described
 */

export class Form {
  #live = true;
  /** @type {Map<string, (control: Control, words: Record<string, string>) => void>} */
  #updates = new Map();
  #link;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    for (const tool of all("#tools input")) tool.onchange = () => link.ask({ pick: tool.value });
    for (const name of ["undo", "clear", "csv"]) byId(name).onclick = () => link.ask({ [name]: true });
    byId("future").onchange = () => link.ask({ future: byId("future").checked });
  }

  /**
   * @param {Described} form
   * @param {Record<string, string>} words
   * @param {string[] | null} spoken the controls of a guide's card; null outside a guide
   */
  show(form, words, spoken) {
    this.#live = form.live;
    for (const control of form.controls) {
      const update = this.#updates.get(control.name) ?? this.#add(control);
      this.#updates.set(control.name, update);
      // An answer to an earlier value would tug at a dragged handle.
      if (!this.#link.isWaitingWith(`set ${control.name}`)) update(control, words);
      const card = byId(`control-${control.name}`).parentElement;
      const place = byId(spoken?.includes(control.name) ? "spoken" : control.place);
      if (card.parentElement !== place) this.#move(card, place, form.controls);
    }
    for (const group of all("#folded fieldset"))
      group.hidden = !group.querySelector(".control:not([hidden])");
    for (const tool of all("#tools input")) tool.disabled = !form.tools.includes(tool.value);
    byId("clear").disabled = !form.tools.includes("spray");
    this.#ask(form.question);
    if (!this.#link.isWaitingWith("pick"))
      for (const tool of all("#tools input")) tool.checked = tool.value === form.tool;
    if (!this.#link.isWaitingWith("future")) byId("future").checked = form.future;
    byId("undo").disabled = !form.canUndo;
    byId("report").textContent = form.report;
    byId("recipe").querySelector("code").textContent = form.code;
    byId("more").hidden = !all("#folded > *, #more > [data-part]").some((part) => !part.hidden);
  }

  /**
   * @param {HTMLElement} card
   * @param {HTMLElement} place
   * @param {Control[]} controls in the order in which they stand
   */
  #move(card, place, controls) {
    const cards = controls.map(({ name }) => byId(`control-${name}`)?.parentElement);
    const following = cards.slice(cards.indexOf(card) + 1).find((other) => other?.parentElement === place);
    place.insertBefore(card, following ?? null);
  }

  /** @param {Described["question"]} question about a file */
  #ask(question) {
    const box = byId("question");
    if (box.firstChild?.textContent === question?.text) return;
    box.replaceChildren();
    if (!question) return;
    append(box, "b", { textContent: question.text });
    for (const [answer, textContent] of question.answers.entries())
      append(box, "button", { textContent, onclick: () => this.#link.ask({ answer }) });
    box.scrollIntoView({ block: "nearest" });
  }

  /** @param {Control} first */
  #add(first) {
    const { name } = first;
    const card = append(byId(first.place), "div", { className: "control" });
    const label = append(card, "label", { htmlFor: `control-${name}` });
    const set = (/** @type {number} */ value) => this.#link.ask({ [`set ${name}`]: value });
    const update = first.range ? this.#slider(card, name, set) : this.#menu(card, name, set);
    /** @type {(control: Control, words: Record<string, string>) => void} */
    return (control, words) => {
      card.hidden = control.hidden;
      label.textContent = control.label;
      update(control, words);
    };
  }

  /**
   * @param {HTMLElement} card
   * @param {string} name
   * @param {(line: number) => void} set
   * @returns {(control: Control, words: Record<string, string>) => void}
   */
  #menu(card, name, set) {
    const menu = append(card, "select", { id: `control-${name}`, onchange: () => set(menu.selectedIndex) });
    return ({ menu: lines = [], value }) => {
      const known = [...menu.options].map((option) => option.textContent);
      if (JSON.stringify(known) !== JSON.stringify(lines))
        menu.replaceChildren(...lines.map((line) => new Option(line)));
      if (menu.selectedIndex !== value) menu.selectedIndex = value;
    };
  }

  /**
   * A slider, with a box in which an exact value can be typed.
   * @param {HTMLElement} card
   * @param {string} name
   * @param {(value: number) => void} set
   * @returns {(control: Control, words: Record<string, string>) => void}
   */
  #slider(card, name, set) {
    const hint = append(card, "small", { id: `hint-${name}` });
    const slider = append(card, "input", { id: `control-${name}`, type: "range" });
    const box = append(card, "input", { type: "number" });
    let [isLogarithmic, isMoved, isTyped] = [false, false, false];
    const value = () =>
      isLogarithmic ? Number((10 ** slider.valueAsNumber).toPrecision(2)) : slider.valueAsNumber;
    slider.setAttribute("aria-describedby", hint.id);
    slider.oninput = () => {
      slider.ariaValueText = box.value = String(value());
      isMoved = !this.#live;
      if (this.#live) set(value());
    };
    slider.onchange = () => {
      if (isMoved) set(value());
      isMoved = false;
    };
    box.oninput = () => {
      isTyped = true;
    };
    box.onchange = () => {
      isTyped = false;
      if (box.value) set(box.valueAsNumber);
      else box.value = slider.ariaValueText ?? "";
    };
    return (control, words) => {
      const { low, high, step, logarithmic } = /** @type {Range} */ (control.range);
      isLogarithmic = logarithmic;
      hint.textContent = control.hint;
      box.ariaLabel = `${control.label}, ${words.exact}`;
      box.step = step === 1 ? "1" : "any";
      if (isMoved || isTyped) return;
      Object.assign(slider, { min: low, max: high, step });
      slider.valueAsNumber = logarithmic ? Math.log10(control.value) : control.value;
      slider.ariaValueText = box.value = String(control.value);
    };
  }
}
