// The page's tabs: its guides, Explore and the editor. An address leads to one of them.

import { all, byId } from "./dom.js";

/**
 * @import { Guide } from "./guide.js"
 * @typedef {{show?: string, address?: string}} Request  for a tab's picture
 */

export class Tabs {
  onPick = () => {};
  current = "lab";
  /** The one that an empty address leads to. */
  first = "lab";
  #guide;

  /**
   * @param {Guide} guide
   * @param {{hasLab: boolean, opensOnGuide: boolean}} settings
   */
  constructor(guide, { hasLab, opensOnGuide }) {
    this.#guide = guide;
    for (const tab of all("#tabs input")) {
      const label = /** @type {HTMLElement} */ (tab.parentElement);
      if ("guide" in label.dataset) label.hidden = !guide.has(tab.value);
      tab.onchange = () => {
        this.select(tab.value);
        this.onPick();
      };
    }
    byId("lab-tab").hidden = !hasLab;
    const tabs = all("#tabs label:not([hidden]) input");
    byId("tabs").hidden = tabs.length < 2;
    if (opensOnGuide || !hasLab) this.first = tabs[0]?.value ?? "lab";
  }

  get isOnGuide() {
    return this.#guide.has(this.current);
  }

  /** @returns {Request} */
  get request() {
    return this.isOnGuide ? { address: this.#guide.card.address } : { show: this.current };
  }

  /**
   * @param {string} name
   * @param {number} [card]
   */
  select(name, card) {
    this.current = name;
    all("main")[0].dataset.tab = this.isOnGuide ? "guide" : name;
    for (const tab of all("#tabs input")) tab.checked = tab.value === name;
    if (this.isOnGuide) this.#guide.open(name, card);
    else this.#guide.onCard();
  }

  /**
   * Go to the tab and the card of an address.
   * @param {string} address
   * @returns {Request} for its picture
   */
  follow(address) {
    const fields = new URLSearchParams(address);
    const guide = fields.get("guide") ?? (fields.has("example") ? "failures" : "");
    if (this.#guide.has(guide)) {
      const ofExample = this.#guide.find(guide, `example=${fields.get("example")}`);
      this.select(guide, fields.has("card") ? Number(fields.get("card")) - 1 : Math.max(0, ofExample));
    } else {
      this.select(address ? "lab" : this.first, 0);
    }
    const namesOnlyCard = [...fields.keys()].every((name) => name === "guide" || name === "card");
    return namesOnlyCard && this.current !== "lab" ? this.request : { address };
  }

  label() {
    for (const title of all("#tabs label:not([hidden]) [data-title]"))
      title.textContent = this.#guide.title(String(title.dataset.title));
  }
}
