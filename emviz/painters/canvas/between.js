// A picture part-way between two that are much alike, so that a few frames a second move as smoothly as many.

/** @import { GroupMark, Mark, PathMark } from "./marks.js" */

const REACH = 30; // design pixels; a vertex with nothing so near in the other picture stays where it is
const LEAP = 80; // a mark that goes farther may be going round something, and a straight way would mislead

/** @type {WeakMap<PathMark, {first: PathMark, starts: Float32Array[]}>} */
const startsOf = new WeakMap();

/**
 * The second mark, moved back towards the first: all the way at t = 0. Marks are matched by their names.
 * @param {Mark} first
 * @param {Mark} second
 * @param {number} t
 * @returns {Mark}
 */
export function between(first, second, t) {
  if (first === second) return second;
  if (first.kind === "Group" && second.kind === "Group") return groupBetween(first, second, t);
  if (first.kind === "Path" && second.kind === "Path") {
    const starts = startingLines(first, second);
    return { ...second, lines: second.lines.map((line, n) => mixed(starts[n], line, t)) };
  }
  if (first.kind === "Tiles" && second.kind === "Tiles") {
    return { ...second, corners: mixed(first.corners, second.corners, t) };
  }
  if (
    (first.kind === "Symbol" && second.kind === "Symbol" && first.outline === second.outline) ||
    (first.kind === "Text" && second.kind === "Text" && first.text === second.text)
  ) {
    if (Math.hypot(second.x - first.x, second.y - first.y) > LEAP) return t < 0.5 ? first : second;
    return { ...second, x: first.x + t * (second.x - first.x), y: first.y + t * (second.y - first.y) };
  }
  return second;
}

/**
 * @param {GroupMark} first
 * @param {GroupMark} second
 * @param {number} t
 * @returns {GroupMark}
 */
function groupBetween(first, second, t) {
  const unmatched = [...first.marks];
  const marks = second.marks.map((mark) => {
    const at = unmatched.findIndex((other) => other.name === mark.name);
    return at < 0 ? mark : between(unmatched.splice(at, 1)[0], mark, t);
  });
  return { ...second, marks };
}

/**
 * Where each vertex of the second path comes from.
 * @param {PathMark} first
 * @param {PathMark} second
 */
function startingLines(first, second) {
  const known = startsOf.get(second);
  if (known?.first === first) return known.starts;
  const starts = second.lines.map((line, n) => {
    // A contour may begin anywhere on its way round, so its vertices do not answer to each other in order.
    const isContour = second.closed && !second.crisp;
    const inOrder = first.lines.length === second.lines.length && first.lines[n].length === line.length;
    return inOrder && !isContour ? first.lines[n] : nearestPlaces(line, first.lines);
  });
  startsOf.set(second, { first, starts });
  return starts;
}

/**
 * For each vertex, the nearest place on some lines.
 * @param {Float32Array} vertices
 * @param {Float32Array[]} lines
 */
function nearestPlaces(vertices, lines) {
  const nearest = vertices.slice();
  for (let n = 0; n < vertices.length; n += 2) {
    let least = REACH ** 2;
    for (const line of lines) {
      for (let m = 2; m < line.length; m += 2) {
        const [x, y] = [vertices[n] - line[m - 2], vertices[n + 1] - line[m - 1]];
        const [dx, dy] = [line[m] - line[m - 2], line[m + 1] - line[m - 1]];
        const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy) || 0));
        const squared = (x - along * dx) ** 2 + (y - along * dy) ** 2;
        if (squared < least) {
          least = squared;
          nearest[n] = line[m - 2] + along * dx;
          nearest[n + 1] = line[m - 1] + along * dy;
        }
      }
    }
  }
  return nearest;
}

/**
 * @param {Float32Array} first
 * @param {Float32Array} second
 * @param {number} t
 */
function mixed(first, second, t) {
  return second.map((value, n) => first[n] + t * (value - first[n]));
}
