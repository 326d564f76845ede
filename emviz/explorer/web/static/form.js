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
 *   isLab: boolean}} Described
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
   */
  show(form, words) {
    this.#live = form.live;
    for (const control of form.controls) {
      const update = this.#updates.get(control.name) ?? this.#add(control);
      this.#updates.set(control.name, update);
      // An answer to an earlier value would tug at a dragged handle.
      if (!this.#link.isWaitingWith(`set ${control.name}`)) update(control, words);
    }
    if (!this.#link.isWaitingWith("pick"))
      for (const tool of all("#tools input")) tool.checked = tool.value === form.tool;
    if (!this.#link.isWaitingWith("future")) byId("future").checked = form.future;
    byId("undo").disabled = !form.canUndo;
    byId("report").textContent = form.report;
    byId("recipe").querySelector("code").textContent = form.code;
    byId("more").hidden = !all("#folded > *, #more > [data-part]").some((part) => !part.hidden);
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
