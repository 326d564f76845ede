// The page's three tabs, and the examples of failure on the second.

import { all, byId } from "./dom.js";

/**
 * @import { View } from "../../view/view.js"
 * @import { Described } from "./form.js"
 */

export class Tabs {
  /** @type {Record<string, string>} */
  #words = {};
  #main = all("main")[0];
  #first = "lab";
  #link;

  /** @param {View} view */
  constructor(view) {
    const { link, player } = view;
    this.#link = link;
    for (const tab of all("#tabs input")) {
      tab.onchange = () => {
        this.select(tab.value);
        link.ask(this.request);
      };
    }
    byId("example").onchange = () => {
      this.#ask();
      link.ask(this.request);
    };
    byId("find-out").onclick = () => {
      view.canvas.scrollIntoView({ block: "nearest" });
      if (!player.playing) view.act(() => player.toggle());
    };
  }

  /** The one that shows this tab's picture. */
  get request() {
    const { tab } = this.#main.dataset;
    return { show: tab === "examples" ? byId("example").value : tab };
  }

  /** @param {boolean} hasLab whether the first tab has anything in it */
  begin(hasLab) {
    byId("lab-tab").hidden = !hasLab;
    const tabs = all("#tabs label:not([hidden]) input");
    byId("tabs").hidden = tabs.length < 2;
    this.#first = tabs[0]?.value ?? "lab";
    this.select(this.#first);
  }

  /** @param {string} name */
  select(name) {
    this.#main.dataset.tab = name;
    for (const tab of all("#tabs input")) tab.checked = tab.value === name;
  }

  /** @param {Record<string, string>} words */
  label(words) {
    const { value } = byId("example");
    const names = Object.keys(words).flatMap((key) => (key.startsWith("name ") ? [key.split(" ")[1]] : []));
    const options = names.map((name) => new Option(words[`name ${name}`], name, false, name === value));
    byId("example").replaceChildren(...options);
    this.#words = words;
    this.#ask();
  }

  /** @param {Described} form an address may have led to an example, or away from one */
  follow({ example }) {
    if (this.#link.isWaitingWith("show")) return;
    if (example && example !== byId("example").value) {
      byId("example").value = example;
      this.#ask();
    }
    if (example) this.select("examples");
    else if (this.#main.dataset.tab === "examples") this.select(this.#first);
  }

  #ask() {
    for (const part of ["question", "answer"])
      byId(part).textContent = this.#words[`${part} ${byId("example").value}`];
    byId("why").open = false;
  }
}
