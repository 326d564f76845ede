// Steps and plays through a run, with the pictures that the link holds. It knows nothing of the page.

import { between } from "../../painters/canvas/between.js";

/** @import { Frame, Link } from "./link.js" */

const GLIDE = [0, 0.156, 0.5, 0.844]; // how far a step has come at even times: slowly at both ends
const LONGEST_GLIDE = 0.45; // seconds
const NEAR = [1, -1, 2, -2, 3, -3, 4, -4]; // steps that are fetched ahead
const AHEAD = 120; // frames of a film that are: enough to play on through a long fit

export class Player {
  step = 0;
  playing = false;
  /** @type {Frame[]} */
  #frames = [];
  #index = 0;
  #elapsed = 0;
  #rewound = false;
  #direction = 1;
  #link;
  #mayMove;

  /**
   * @param {Link} link
   * @param {() => boolean} mayMove false if the user has asked for less motion
   */
  constructor(link, mayMove) {
    this.#link = link;
    this.#mayMove = mayMove;
  }

  get last() {
    return (this.#link.shown?.glides.length ?? 1) - 1;
  }

  get isMoving() {
    return this.playing || this.#index < this.#frames.length - 1;
  }

  /**
   * Begin with another run.
   * @param {number} step
   * @param {boolean} rewound whether playing then begins at the start
   */
  reset(step, rewound) {
    this.#direction = step === this.last ? -1 : 1;
    this.#begin([this.#rest(step)], step);
    this.#rewound = rewound;
  }

  /** @param {number} wanted a step, to which it glides if that is the next or the last */
  go(wanted) {
    const step = this.#available(Math.max(0, Math.min(this.last, wanted)));
    const by = step - this.step;
    const glide = Math.abs(by) === 1 && !this.playing ? this.#glide(this.step, by) : [];
    this.#direction = Math.sign(by) || this.#direction;
    this.#begin([...(glide.every(({ key }) => this.#link.has(key)) ? glide : []), this.#rest(step)], step);
  }

  toggle() {
    if (this.playing) {
      this.go(this.step);
    } else {
      this.playing = true;
      this.#frames = [];
    }
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (this.playing && !this.#frames.length) this.#beginFilm();
    this.#elapsed += seconds;
    for (let now = this.#frames[this.#index]; now && this.#elapsed >= now.seconds; ) {
      const next = this.#frames[this.#index + 1];
      if (!next || !this.#link.has(next.key)) {
        this.#elapsed = now.seconds; // it waits for the picture
        break;
      }
      this.#elapsed -= now.seconds;
      this.#index++;
      now = next;
    }
    if (this.playing && this.#frames.length) {
      this.step = this.#frames[this.#index].step;
      this.playing = this.#index < this.#frames.length - 1;
    }
  }

  /** What is to be on screen, if it has come. */
  picture() {
    const [frame, following] = this.#frames.slice(this.#index, this.#index + 2);
    const [now, next] = [frame, following].map((one) => one && this.#link.picture(one.key));
    const share = frame?.moves && next ? this.#elapsed / frame.seconds : 0;
    return now && next && share ? { ...now, mark: between(now.mark, next.mark, share), speech: "" } : now;
  }

  /** The pictures that it lacks now, or in a film soon. */
  needed() {
    const frames = this.#frames.slice(this.#index, this.#index + AHEAD);
    return frames.map(({ key }) => key).filter((key) => !this.#link.has(key));
  }

  /** Those that it lacks for the steps near by, likeliest first. */
  near() {
    if (this.#link.shown?.stops) return [];
    const steps = NEAR.map((by) => this.step + by * this.#direction).filter(
      (step) => step >= 0 && step <= this.last,
    );
    const glides = steps.flatMap((step) =>
      this.#glide(step - Math.sign(step - this.step), Math.sign(step - this.step)),
    );
    const rests = steps.map((step) => this.#rest(step));
    const frames = [...rests.slice(0, 4), ...glides.slice(0, 8), ...rests.slice(4), ...glides.slice(8)];
    return frames.map(({ key }) => key).filter((key) => !this.#link.has(key));
  }

  /**
   * @param {Frame[]} frames
   * @param {number} step
   */
  #begin(frames, step) {
    this.#frames = frames;
    this.#index = this.#elapsed = 0;
    this.playing = this.#rewound = false;
    this.step = step;
  }

  #beginFilm() {
    const after = this.#rewound || this.step === this.last ? -1 : this.step;
    const film = this.#link.film?.filter(({ step, moves }) => step > after && (!moves || this.#mayMove()));
    if (film) this.#begin(film, this.step);
    else if (this.#link.isIdle) this.#link.ask({ film: true });
    this.playing = true;
  }

  /** @param {number} step or else the next one that way, of which there is a picture */
  #available(step) {
    const stops = this.#link.shown?.stops;
    const found =
      step > this.step ? stops?.find((one) => one >= step) : stops?.findLast((one) => one <= step);
    return found ?? step;
  }

  /** @param {number} step */
  #rest(step) {
    return { key: `${step} 1 step`, step, seconds: 0, moves: false };
  }

  /**
   * The frames on the way from a step to the next, or to the one before.
   * @param {number} from
   * @param {number} by 1 or -1
   */
  #glide(from, by) {
    const step = Math.max(from, from + by);
    const seconds = Math.min(LONGEST_GLIDE, this.#link.shown?.glides[step] ?? 0) / GLIDE.length;
    if (!seconds || !this.#mayMove()) return [];
    const frames = GLIDE.map((t) => ({ key: `${step} ${t} step`, step, seconds, moves: true }));
    return by > 0
      ? frames
      : frames.reverse().map((frame, n) => (n < GLIDE.length - 1 ? frame : { ...frame, seconds: 0 }));
  }
}
