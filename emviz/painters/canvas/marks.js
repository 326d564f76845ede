// The marks of graphics/marks.py, read from the JSON that encoding.py writes. Places are x, y, x, y, …

/**
 * @typedef {{kind: "Outline", path: Path2D}} Outline
 * @typedef {{name: string, fill: string, stroke: string, width: number}} Painted
 * @typedef {Painted & {kind: "Path", lines: Float32Array[], closed: boolean, dashes: number[],
 *   cap: CanvasLineCap, opacity: number, crisp: boolean}} PathMark
 * @typedef {Painted & {kind: "Symbol", outline: Outline, x: number, y: number, size: number}} SymbolMark
 * @typedef {Painted & {kind: "Points", outline: Outline, places: Float32Array, size: number}} PointsMark
 * @typedef {{kind: "Tiles", name: string, corners: Float32Array, fills: string, strokes: string,
 *   width: number}} TilesMark  Its colours are six hexadecimal digits each.
 * @typedef {{kind: "Bitmap", width: number, values: Uint8Array}} Bitmap
 * @typedef {{kind: "Image", name: string, box: number[], bitmap: Bitmap, palette: Uint8Array | null,
 *   smooth: boolean}} ImageMark
 * @typedef {{kind: "Text", name: string, text: string, x: number, y: number, size: number, fill: string,
 *   length: number, bold: boolean, align: CanvasTextAlign, upright: boolean, drop: number}} TextMark
 * @typedef {{kind: "Group", name: string, marks: Mark[], clip: number[] | null}} GroupMark
 * @typedef {PathMark | SymbolMark | PointsMark | TilesMark | ImageMark | TextMark | GroupMark} Mark
 */

const FINE = 16;
const OUTLINE_FINE = 1000;
/** @type {Record<string, number>} */
const VERTICES = { M: 1, L: 1, Q: 2, C: 3, Z: 0 };

/** The entries of a MarkTable. Each becomes a mark when it is first asked for. */
export class MarkTable {
  /** @type {any[]} */
  #entries = [];
  /** @type {Map<number, any>} */
  #read = new Map();

  /** @param {any[]} entries */
  extend(entries) {
    this.#entries = this.#entries.concat(entries);
  }

  /**
   * @param {number} number
   * @returns {Mark}
   */
  get(number) {
    if (!this.#read.has(number)) this.#read.set(number, this.#decoded(this.#entries[number]));
    return this.#read.get(number);
  }

  /** @param {any} entry */
  #decoded(entry) {
    switch (entry.kind) {
      case "Outline":
        return {
          kind: entry.kind,
          path: outlinePath(entry.commands, placesFrom(entry.vertices, OUTLINE_FINE)),
        };
      case "Path":
        return {
          ...entry,
          lines: entry.lines.map((/** @type {number[]} */ steps) => placesFrom(steps, FINE)),
        };
      case "Symbol":
        return { ...entry, outline: this.get(entry.outline) };
      case "Points":
        return { ...entry, outline: this.get(entry.outline), places: placesFrom(entry.places, FINE) };
      case "Tiles":
        return { ...entry, corners: placesFrom(entry.corners, FINE) };
      case "Bitmap":
        return { ...entry, values: bytesOfHex(entry.values) };
      case "Image":
        return {
          ...entry,
          bitmap: this.get(entry.bitmap),
          palette: entry.palette && bytesOfHex(entry.palette),
        };
      case "Group":
        return { ...entry, marks: entry.marks.map((/** @type {number} */ number) => this.get(number)) };
      default:
        return entry;
    }
  }
}

/**
 * @param {number[]} steps
 * @param {number} fine
 */
function placesFrom(steps, fine) {
  const totals = [0, 0];
  return Float32Array.from(steps, (step, n) => {
    totals[n % 2] += step;
    return totals[n % 2] / fine;
  });
}

/** @param {string} hex */
function bytesOfHex(hex) {
  return Uint8Array.from({ length: hex.length / 2 }, (_, n) =>
    Number.parseInt(hex.slice(2 * n, 2 * n + 2), 16),
  );
}

/**
 * @param {string} commands
 * @param {Float32Array} vertices
 */
function outlinePath(commands, vertices) {
  let [text, at] = ["", 0];
  for (const command of commands) {
    text += command + vertices.subarray(at, at + 2 * VERTICES[command]).join(" ");
    at += 2 * VERTICES[command];
  }
  return new Path2D(text);
}
