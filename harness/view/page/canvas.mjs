// Draws on a canvas in CSS pixels, with the stylesheet's colors.

/**
 * @typedef {[number, number]} Pixel
 * @typedef {"background" | "grid" | "foreground" | "muted" | "hazard" | "zone" | "selected" | "failure"}
 *   Color
 */

/**
 * Returns round values from `low` to `high`, at least `spacing` apart.
 * @param {number} low
 * @param {number} high
 * @param {number} spacing
 */
export function computeTicks(low, high, spacing) {
  const power = 10 ** Math.floor(Math.log10(spacing));
  const interval = power * ([1, 2, 5].find((factor) => factor * power >= spacing) ?? 10);
  const first = Math.ceil(low / interval);
  const count = Math.min(Math.floor(high / interval) - first + 1, 100);
  return Array.from({ length: count }, (_, index) => Number(((first + index) * interval).toPrecision(12)));
}

export class CanvasRenderer {
  width = 0;
  height = 0;
  /** @type {number[][]} The bounding boxes of the labels and markers drawn so far. */
  occupiedBoxes = [];
  /** @type {Map<string, string>} */
  colors = new Map();
  /** @type {Map<string, CanvasPattern>} */
  hatchPatterns = new Map();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas, alpha = false) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha }));
  }

  updateSize() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** Resizes and clears the canvas for a new frame. */
  clear() {
    const { canvas, context } = this;
    this.updateSize();
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(context, { lineJoin: "round", textBaseline: "middle", font: "11px system-ui, sans-serif" });
    this.occupiedBoxes = [];
    this.colors.clear();
    context.fillStyle = this.getColor("background");
    context.fillRect(0, 0, this.width, this.height);
  }

  /** @param {Color} name */
  getColor(name) {
    const color = this.colors.get(name) ?? getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
    this.colors.set(name, color);
    return color;
  }

  /** Starts a path, for any number of fills and strokes. */
  beginPath() {
    this.context.beginPath();
    return this;
  }

  /** @param {Pixel[]} pixels */
  addPolyline(pixels, isClosed = false) {
    pixels.forEach(([x, y], index) => (index === 0 ? this.context.moveTo(x, y) : this.context.lineTo(x, y)));
    if (isClosed) this.context.closePath();
    return this;
  }

  /**
   * @param {Pixel} center
   * @param {number} radius
   */
  addEllipse([x, y], radius, verticalRadius = radius) {
    this.context.moveTo(x + radius, y);
    this.context.ellipse(x, y, radius, verticalRadius, 0, 0, 2 * Math.PI);
    return this;
  }

  /**
   * Adds a rectangle, clamped to just outside the canvas, since a side may be unbounded.
   * @param {Pixel} corner
   * @param {Pixel} opposite
   * @param {number | DOMPointInit} cornerRadius
   */
  addBox(corner, opposite, cornerRadius = 0) {
    const [[left, top], [right, bottom]] = [corner, opposite].map(([x, y]) => [
      Math.min(Math.max(x, -20), this.width + 20),
      Math.min(Math.max(y, -20), this.height + 20),
    ]);
    this.context.roundRect(left, top, right - left, bottom - top, cornerRadius);
    return this;
  }

  /**
   * @param {Color} color
   */
  fill(color, alpha = 1) {
    Object.assign(this.context, { fillStyle: this.getColor(color), globalAlpha: alpha });
    this.context.fill("evenodd");
    return this;
  }

  /** @param {Color} name */
  fillHatched(name) {
    const color = this.getColor(name);
    if (!this.hatchPatterns.has(color)) {
      const tile = new CanvasRenderer(
        Object.assign(document.createElement("canvas"), { width: 8, height: 8 }),
        true,
      );
      tile.colors.set(name, color);
      tile
        .beginPath()
        .addPolyline([
          [-4, 8],
          [8, -4],
        ])
        .addPolyline([
          [0, 12],
          [12, 0],
        ])
        .stroke(name, 1);
      this.hatchPatterns.set(
        color,
        /** @type {CanvasPattern} */ (this.context.createPattern(tile.canvas, "repeat")),
      );
    }
    Object.assign(this.context, { fillStyle: this.hatchPatterns.get(color), globalAlpha: 0.4 });
    this.context.fill("evenodd");
    return this;
  }

  /**
   * @param {Color} color
   * @param {number} lineWidth
   * @param {number[]} dashes
   */
  stroke(color, lineWidth, dashes = [], alpha = 1) {
    Object.assign(this.context, { strokeStyle: this.getColor(color), lineWidth, globalAlpha: alpha });
    this.context.setLineDash(dashes);
    this.context.stroke();
    return this;
  }

  /**
   * @param {string} text
   * @param {Pixel} start
   * @param {Color} color
   * @param {CanvasTextAlign} textAlign
   */
  drawText(text, [x, y], color, textAlign = "left") {
    Object.assign(this.context, { fillStyle: this.getColor(color), globalAlpha: 1, textAlign });
    this.context.fillText(text, x, y);
  }

  /**
   * Returns `text` truncated to `width` pixels with an ellipsis, or "" if no character fits.
   * @param {string} text
   * @param {number} width
   */
  truncateText(text, width) {
    const fraction = width / this.context.measureText(text).width;
    if (fraction >= 1) return text;
    const characters = [...text];
    const retainedCount = Math.floor(characters.length * fraction) - 2;
    return retainedCount > 0 ? `${characters.slice(0, retainedCount).join("")}…` : "";
  }

  /**
   * Draws a label at the first unoccupied corner of `point`. Draws nothing if all four are occupied.
   * @param {string} fullText
   * @param {Pixel} point
   * @param {Color} color
   */
  drawLabel(fullText, [x, y], color) {
    const text = this.truncateText(fullText, 200);
    const width = this.context.measureText(text).width + 6;
    const box = [
      [8, -22],
      [8, 7],
      [-8 - width, -22],
      [-8 - width, 7],
    ]
      .map(([dx, dy]) => [x + dx, y + dy, x + dx + width, y + dy + 15])
      .find(
        ([left, top, right, bottom]) =>
          left >= 0 &&
          top >= 0 &&
          right <= this.width &&
          bottom <= this.height &&
          !this.occupiedBoxes.some(
            (other) => left < other[2] && right > other[0] && top < other[3] && bottom > other[1],
          ),
      );
    if (!box || !text) return;
    this.occupiedBoxes.push(box);
    this.beginPath().addBox([box[0], box[1]], [box[2], box[3]], 3).fill("background", 0.85);
    this.drawText(text, [box[0] + 3, box[1] + 8], color);
  }
}
