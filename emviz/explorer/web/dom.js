// The page's elements, and what is embedded in it.

/**
 * @param {string} id
 * @returns {any}
 */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {Element} parent
 * @param {T} tag
 * @param {object} [properties]
 * @returns {HTMLElementTagNameMap[T]}
 */
export function append(parent, tag, properties) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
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
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return bytes;
}

/** @param {string} id of one that is packed by gzip */
export function textOf(id) {
  return new Response(new Blob([bytesOf(id)]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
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
