// Making elements.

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
