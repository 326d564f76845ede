// The talk with feed.py, and the pictures that have come of it. One request is under way at a time; what is asked
// meanwhile goes together, with the newest value of each field.

import { MarkTable } from "../../painters/canvas/marks.js";

/**
 * @import { Mark } from "../../painters/canvas/marks.js"
 * @typedef {{key: string, step: number, seconds: number, moves: boolean}} Frame
 * @typedef {{jumps: number, step: number, rewound: boolean, glides: number[], stages: number[],
 *   size: [number, number], width: number, paper: string, tool: string, brush: number, searching: boolean,
 *   stops?: number[]}} Shown  a recording has pictures of its `stops` alone
 */

const PATIENCE = 5000; // milliseconds, after which a request counts as lost

export class Link {
  /** @type {Shown | null} */
  shown = null;
  /** @type {Frame[] | null} */
  film = null;
  /** @type {(what: "run" | "look" | "pictures") => void} */
  onNews = () => {};

  #table = new MarkTable();
  /** @type {Map<string, [number, string, string]>} */
  #pictures = new Map();
  /** @type {Record<string, any>} */
  #waiting = {};
  /** @type {{id: number, at: number} | null} */
  #underWay = null;
  #holding = false;
  #send;

  /** @param {(request: object) => void} send */
  constructor(send) {
    this.#send = send;
  }

  get isIdle() {
    return this.#underWay === null;
  }

  /**
   * Talk to another feed from now on. What was asked of the last one is dropped.
   * @param {(request: object) => void} send
   * @param {boolean} sameRun whether it shows the same run, so that the player can go on
   */
  connect(send, sameRun) {
    this.#send = send;
    this.#waiting = {};
    this.#underWay = this.film = null;
    if (!sameRun) this.shown = null;
  }

  /** @param {string} field whether a request with this is still to be sent */
  isWaitingWith(field) {
    return field in this.#waiting;
  }

  /** @param {Record<string, any>} request */
  ask(request) {
    const events = [...(this.#waiting.events ?? []), ...(request.events ?? [])];
    this.#waiting = { ...this.#waiting, ...request, events };
    this.#flush();
  }

  /** @param {() => void} asking all that it asks goes as one request */
  hold(asking) {
    this.#holding = true;
    asking();
    this.#holding = false;
    this.#flush();
  }

  /** @param {any} message */
  receive(message) {
    if ("done" in message) {
      if (message.done === this.#underWay?.id) this.#underWay = null;
      this.#flush();
      this.onNews("pictures");
      return;
    }
    const sameRun = message.shown?.jumps === this.shown?.jumps;
    if (message.shown) {
      this.shown = message.shown;
      this.#table = new MarkTable();
      this.#pictures.clear();
      if (!sameRun) {
        this.film = null;
        for (const stale of ["step", "want", "film", "search"]) delete this.#waiting[stale];
      }
    }
    if (!this.shown) return; // it answers another view, which was here first
    if (message.film) this.film = JSON.parse(message.film);
    this.#table.extend(JSON.parse(message.marks));
    for (const [key, picture] of Object.entries(message.pictures)) this.#pictures.set(key, picture);
    this.onNews(!message.shown ? "pictures" : sameRun ? "look" : "run");
  }

  /** @param {string} key */
  has(key) {
    return this.#pictures.has(key);
  }

  /**
   * @param {string} key
   * @returns {{mark: Mark, speech: string, position: string} | undefined}
   */
  picture(key) {
    const found = this.#pictures.get(key);
    return found && { mark: this.#table.get(found[0]), speech: found[1], position: found[2] };
  }

  #flush() {
    const busy = this.#underWay && performance.now() - this.#underWay.at < PATIENCE;
    if (busy || this.#holding || !Object.keys(this.#waiting).length) return;
    this.#underWay = { id: Math.random(), at: performance.now() };
    const want = this.#waiting.want?.filter((/** @type {string} */ key) => !this.has(key));
    this.#send({ ...this.#waiting, want, id: this.#underWay.id, jumps: this.shown?.jumps });
    this.#waiting = {};
  }
}
