// The region that the map displays. The side view shares its horizontal range.

/** @import { CanvasRenderer, Pixel } from "./canvas.mjs" */
/** @import { Extent } from "./extent.mjs" */
/** @import { Position } from "./scene.mjs" */

export class Camera {
  u = 0;
  v = 0;
  /** Pixels per world unit. */
  scale = 10;

  /** @param {CanvasRenderer} renderer The map's renderer. */
  constructor(renderer) {
    this.renderer = renderer;
  }

  /**
   * @param {Position} position
   * @returns {Pixel}
   */
  project = ({ u, v }) => [
    this.renderer.width / 2 + (u - this.u) * this.scale,
    this.renderer.height / 2 + (v - this.v) * this.scale,
  ];

  /** @param {Pixel} pixel */
  unproject([x, y]) {
    return {
      u: this.u + (x - this.renderer.width / 2) / this.scale,
      v: this.v + (y - this.renderer.height / 2) / this.scale,
    };
  }

  /** @param {Extent} extent */
  computeFitScale({ u, v }) {
    const minSize = u.size + v.size > 0 ? 0.01 : 10;
    const [width, height] = [this.renderer.width, this.renderer.height].map((size) =>
      Math.max(size - 56, 50),
    );
    return Math.min(width / Math.max(u.size, minSize), height / Math.max(v.size, minSize));
  }

  /** @param {Extent} extent */
  fitExtent(extent) {
    Object.assign(this, { u: extent.u.middle, v: extent.v.middle, scale: this.computeFitScale(extent) });
  }

  /**
   * Moves the camera only if `extent` is out of view or too small to read.
   * @param {Extent} extent
   * @param {boolean} preserveScale
   */
  reveal(extent, preserveScale) {
    if (extent.isEmpty) return;
    const [first, last] = [
      this.unproject([0, 0]),
      this.unproject([this.renderer.width, this.renderer.height]),
    ];
    const { u, v } = extent;
    const isInView = u.low >= first.u && u.high <= last.u && v.low >= first.v && v.high <= last.v;
    if (preserveScale && !isInView) Object.assign(this, { u: u.middle, v: v.middle });
    if (!preserveScale && (!isInView || this.computeFitScale(extent) > this.scale * 6))
      this.fitExtent(extent);
  }

  /**
   * @param {number} dx In pixels.
   * @param {number} dy
   */
  pan(dx, dy) {
    this.u -= dx / this.scale;
    this.v -= dy / this.scale;
  }

  /**
   * @param {number} factor
   * @param {Pixel} pivot The pixel that does not move.
   */
  zoom(factor, pivot = [this.renderer.width / 2, this.renderer.height / 2]) {
    const before = this.unproject(pivot);
    this.scale = Math.min(Math.max(this.scale * factor, 1e-7), 1e5);
    const after = this.unproject(pivot);
    this.u += before.u - after.u;
    this.v += before.v - after.v;
  }
}
