// Where a film is, and how it moves on. It knows nothing of the page.

/**
 * A frame that `moves` glides into the next. Keys and taps go from `stop` to stop.
 * @typedef {{step: number, seconds: number, moves: boolean, stop: boolean, position: string,
 *   speech: string}} Frame
 */

export class Playhead {
  /** @param {Frame[]} frames */
  constructor(frames) {
    this.frames = frames;
    this.last = frames.length - 1;
    this.starts = [0];
    for (const frame of frames.slice(0, -1))
      this.starts.push(this.starts[this.starts.length - 1] + frame.seconds);
    this.index = 0;
    this.elapsed = 0; // seconds of the current frame
    this.goal = 0; // the frame at which it comes to rest
    this.playing = false;
  }

  get time() {
    return this.starts[this.index] + this.elapsed;
  }

  get isMoving() {
    return this.index < this.goal;
  }

  /** How far the current frame has glided towards the next, from 0 to 1. */
  get share() {
    const { moves, seconds } = this.frames[this.index];
    return moves ? this.elapsed / seconds : 0;
  }

  /** The frame that the current one glides into, or itself if it is at rest. */
  get resting() {
    return this.frames.findIndex((frame, n) => n >= this.index && !frame.moves);
  }

  /** @param {number} index */
  jump(index) {
    this.index = this.goal = Math.max(0, Math.min(this.last, index));
    this.elapsed = 0;
    this.playing = false;
  }

  /** @param {number} time */
  seek(time) {
    this.jump(this.starts.findLastIndex((start) => start <= time + 1e-6));
    this.elapsed = Math.max(0, time - this.starts[this.index]);
  }

  /** @param {number} step the last one that the film has, up to this */
  toStep(step) {
    this.jump(this.frames.findLastIndex((frame) => !frame.moves && frame.step <= step));
  }

  back() {
    const from = this.playing ? this.index : this.goal;
    this.jump(this.frames.findLastIndex((frame, n) => n < from && frame.stop));
  }

  /** @param {boolean} glides */
  forward(glides) {
    const from = this.playing ? this.index : this.goal;
    const next = this.frames.findIndex((frame, n) => n > from && frame.stop);
    this.jump(next < 0 ? this.last : next);
    while (glides && this.index > from && this.frames[this.index - 1].moves) this.index--;
  }

  /** Pause, once the shapes have come to rest; or play, from the start if it is at the end. */
  toggle() {
    if (!this.playing && this.index === this.last) this.jump(0);
    else if (!this.playing && !this.frames[this.index].moves) this.jump(this.index + 1);
    this.playing = !this.playing;
    this.goal = this.playing ? this.last : this.resting;
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.elapsed += seconds;
    while (this.isMoving && this.elapsed >= this.frames[this.index].seconds) {
      this.elapsed -= this.frames[this.index++].seconds;
    }
    if (!this.isMoving) this.jump(this.index);
  }
}
