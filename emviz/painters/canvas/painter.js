// Paints marks on a canvas, as painter.py does with matplotlib.

/** @import { GroupMark, ImageMark, Mark, Painted, PathMark, PointsMark, SymbolMark, TextMark, TilesMark } from "./marks.js" */

const FAMILY = "emviz DejaVu Sans";

/**
 * Make a font of typeface.py known to the page.
 * @param {BufferSource} file
 * @param {boolean} bold
 */
export async function addFont(file, bold) {
  document.fonts.add(await new FontFace(FAMILY, file, { weight: bold ? "bold" : "normal" }).load());
}

export function hasFonts() {
  return [...document.fonts].filter(({ family }) => family.includes(FAMILY)).length >= 2;
}

/**
 * Fill a canvas with a picture.
 * @param {HTMLCanvasElement} canvas
 * @param {Mark} picture
 * @param {string} paper
 * @param {number} scale the canvas's pixels to a design pixel
 */
export function paint(canvas, picture, paper, scale) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.resetTransform();
  context.fillStyle = paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.lineJoin = "round";
  context.direction = "ltr";
  new Painter(context, scale).mark(picture);
}

class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} scale
   */
  constructor(context, scale) {
    this.context = context;
    this.scale = scale;
  }

  /** @param {Mark} mark */
  mark(mark) {
    this.context.save();
    if (mark.kind === "Group") this.group(mark);
    else if (mark.kind === "Path") this.path(mark);
    else if (mark.kind === "Symbol") this.symbols(mark, [mark.x * this.scale, mark.y * this.scale]);
    else if (mark.kind === "Points") this.points(mark);
    else if (mark.kind === "Tiles") this.tiles(mark);
    else if (mark.kind === "Image") this.image(mark);
    else this.text(mark);
    this.context.restore();
  }

  /** @param {GroupMark} mark */
  group(mark) {
    if (mark.clip) {
      const [left, top, right, bottom] = mark.clip.map((edge) => Math.round(edge * this.scale));
      this.context.beginPath();
      this.context.rect(left, top, right - left, bottom - top);
      this.context.clip();
    }
    for (const inner of mark.marks) this.mark(inner);
  }

  /** @param {PathMark} mark */
  path(mark) {
    const { context, scale } = this;
    const width = mark.width * scale;
    // A line that is an odd number of pixels wide is sharp along their middles, and any other along their edges.
    const shift = mark.stroke && Math.round(width) % 2 ? 0.5 : 0;
    /** @type {(at: number) => number} */
    const placed = mark.crisp ? (at) => Math.round(at * scale) + shift : (at) => at * scale;
    const path = new Path2D();
    for (const line of mark.lines) {
      path.moveTo(placed(line[0]), placed(line[1]));
      for (let n = 2; n < line.length; n += 2) path.lineTo(placed(line[n]), placed(line[n + 1]));
      if (mark.closed) path.closePath();
    }
    context.globalAlpha = mark.opacity;
    context.lineCap = mark.cap;
    context.setLineDash(mark.dashes.map((length) => length * width));
    this.choose(mark, width);
    this.fillAndStroke(mark, path);
  }

  /**
   * @param {SymbolMark | PointsMark} mark
   * @param {ArrayLike<number>} places in the canvas's pixels
   */
  symbols(mark, places) {
    const size = mark.size * this.scale;
    this.choose(mark, mark.width / mark.size);
    for (let n = 0; n < places.length; n += 2) {
      this.context.setTransform(size, 0, 0, size, places[n], places[n + 1]);
      this.fillAndStroke(mark, mark.outline.path);
    }
  }

  /**
   * Each lies in the middle of a pixel, so that all look alike.
   * @param {PointsMark} mark
   */
  points(mark) {
    this.symbols(
      mark,
      mark.places.map((at) => Math.floor(at * this.scale) + 0.5),
    );
  }

  /** @param {TilesMark} mark */
  tiles({ corners, fills, strokes, width }) {
    const { context, scale } = this;
    context.scale(scale, scale);
    context.lineWidth = width;
    for (let tile = 0; 8 * tile < corners.length; tile++) {
      context.beginPath();
      for (let n = 8 * tile; n < 8 * tile + 8; n += 2) context.lineTo(corners[n], corners[n + 1]);
      context.closePath();
      context.fillStyle = `#${fills.slice(6 * tile, 6 * tile + 6)}`;
      context.strokeStyle = `#${strokes.slice(6 * tile, 6 * tile + 6)}`;
      context.fill();
      context.stroke();
    }
  }

  /** @param {ImageMark} mark */
  image({ box, bitmap: { width, values }, palette, smooth }) {
    const count = palette ? values.length : values.length / 3;
    const pixels = new ImageData(width, count / width);
    const colours = palette ?? values;
    pixels.data.fill(255);
    for (let n = 0; n < count; n++) {
      const at = 3 * (palette ? values[n] : n);
      for (let channel = 0; channel < 3; channel++) pixels.data[4 * n + channel] = colours[at + channel];
    }
    const source = new OffscreenCanvas(pixels.width, pixels.height);
    source.getContext("2d")?.putImageData(pixels, 0, 0);
    const [left, top, right, bottom] = box.map((edge) => Math.round(edge * this.scale));
    this.context.imageSmoothingEnabled = smooth;
    this.context.drawImage(source, left, top, right - left, bottom - top);
  }

  /** @param {TextMark} mark */
  text(mark) {
    if (!mark.text) return;
    const { context, scale } = this;
    context.translate(mark.x * scale, Math.round((mark.y + mark.drop) * scale));
    if (mark.upright) context.rotate(-Math.PI / 2);
    context.font = `${mark.bold ? "bold " : ""}${mark.size * scale}px "${FAMILY}", sans-serif`;
    context.textRendering = "geometricPrecision";
    context.textAlign = mark.align;
    context.fillStyle = mark.fill;
    // Letters from another font may be wider than they were measured, and are then squeezed to fit.
    context.fillText(mark.text, 0, 0, 1.02 * mark.length * scale + 1);
  }

  /**
   * @param {Painted} mark
   * @param {number} width
   */
  choose(mark, width) {
    if (mark.fill) this.context.fillStyle = mark.fill;
    if (mark.stroke) this.context.strokeStyle = mark.stroke;
    this.context.lineWidth = width;
  }

  /**
   * @param {Painted} mark
   * @param {Path2D} path
   */
  fillAndStroke(mark, path) {
    if (mark.fill) this.context.fill(path);
    if (mark.stroke) this.context.stroke(path);
  }
}
