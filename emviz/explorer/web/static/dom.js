// The page's elements, and what is embedded in it.

import { bytesFrom, textFrom } from "../../../painters/canvas/embedded.js";

/**
 * @param {string} id
 * @returns {any}
 */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * @param {string} selector
 * @returns {HTMLInputElement[]}
 */
export function all(selector) {
  return /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** @param {string} id of a part that page.py has embedded */
export function bytesOf(id) {
  return bytesFrom(byId(id).textContent);
}

/** @param {string} id of one that is packed by gzip */
export function textOf(id) {
  return textFrom(byId(id).textContent);
}

/**
 * Give each element the words that it names: as its text, its label or its tip.
 * @param {Record<string, string>} words
 */
export function translate(words) {
  document.documentElement.lang = words.lang;
  for (const element of all("[data-say], [data-label], [data-tip]")) {
    const { say, label, tip } = element.dataset;
    if (say) element.textContent = words[say];
    if (label) element.ariaLabel = words[label];
    if (tip) element.title = words[tip];
  }
}
