// The guides that guiding.py has put into the page, one card at a time.

import { byId } from "./dom.js";

/**
 * @typedef {{title: string, html: string, address: string, controls: string[]}} Card
 * @typedef {Record<string, {title: string, cards: Card[]}>} Texts  one guide, by language
 */

export class Guide {
  /** @type {(address: string) => void} */
  onAddress = () => {};
  onCard = () => {};
  name = "";
  #lang = "en";
  /** @type {Record<string, number>} the card that each guide is at, from 0 */
  #places = {};
  #guides;

  /** @param {Record<string, Texts>} guides */
  constructor(guides) {
    this.#guides = guides;
    byId("previous").onclick = () => this.#turn(-1);
    byId("next").onclick = () => this.#turn(1);
    byId("card").onclick = (/** @type {MouseEvent} */ event) => {
      const target = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
      if (!target?.startsWith("#") || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.onAddress(target.slice(1));
    };
  }

  get number() {
    return this.#places[this.name] ?? 0;
  }

  get card() {
    return this.#text(this.name).cards[this.number];
  }

  /** @param {string} name */
  has(name) {
    return Object.hasOwn(this.#guides, name);
  }

  /** @param {string} name */
  title(name) {
    return this.#text(name).title;
  }

  /**
   * @param {string} name
   * @param {number} [number] of a card; by default the one at which the guide was left
   */
  open(name, number) {
    this.name = name;
    if (number !== undefined && this.#text(name).cards[number]) this.#places[name] = number;
    this.#show();
  }

  /**
   * The number of the first card that opens with some setting.
   * @param {string} name
   * @param {string} setting such as "example=slow"
   */
  find(name, setting) {
    return this.#text(name).cards.findIndex(({ address }) => address.split("&").includes(setting));
  }

  /** @param {string} lang */
  translate(lang) {
    if (lang === this.#lang) return;
    this.#lang = lang;
    if (this.name) this.#show();
  }

  /** @param {string} name */
  #text(name) {
    return this.#guides[name][this.#lang] ?? Object.values(this.#guides[name])[0];
  }

  /** @param {number} by a card with no picture of its own leaves the picture as the student has it */
  #turn(by) {
    const before = this.card.address;
    this.open(this.name, this.number + by);
    if (this.card.address !== before) this.onAddress(this.card.address);
    byId("card").focus({ preventScroll: true });
    byId("card").scrollIntoView({ block: "nearest" });
  }

  #show() {
    const { length } = this.#text(this.name).cards;
    byId("card").innerHTML = this.card.html; // cards.py has made it, and lets no markup through
    byId("place").textContent = `${this.number + 1} / ${length}`;
    byId("previous").disabled = this.number === 0;
    byId("next").disabled = this.number === length - 1;
    this.onCard();
  }
}
