// Keeps the points that a student has drawn or opened, for as long as the tab is open. keeping.py writes the text.

const KEY = `emviz points ${location.pathname}`;

/** The request that gives them back to Python. */
export function keptPoints() {
  try {
    const kept = sessionStorage.getItem(KEY);
    return kept ? { kept } : {};
  } catch {
    return {};
  }
}

/**
 * @param {string} text
 * @returns {boolean} whether they will outlast a reload
 */
export function keepPoints(text) {
  try {
    sessionStorage.removeItem(KEY); // if there is no room, older points must not come back in their place
    sessionStorage.setItem(KEY, text);
    return true;
  } catch {
    return text === "[]";
  }
}
