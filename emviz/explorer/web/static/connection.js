// Where the link's pictures come from: the recording at first, Python once it has loaded, and the recording again if
// Python fails.

import { Recording } from "./recording.js";
import { Runtime } from "./runtime.js";

/**
 * @import { Link } from "../../view/link.js"
 * @typedef {"loading" | "live" | "film"} Mode
 */

const SLOW = 400; // milliseconds, after which a fit is said to be under way
const FITS = /^(set |file|show|address|events|undo|answer)/; // the fields of a request that may need one

export class Connection {
  /** @type {Mode} */
  mode = "loading";
  /** @type {Runtime | undefined} */
  #runtime;
  /** @type {Recording | undefined} */
  #recording;
  #checkpoint = "";
  #slow = 0;
  #link;
  #settings;
  #page;

  /**
   * @param {Link} link
   * @param {{worker: string, runtime: string, narrow: number}} settings
   * @param {{
   *   greeting: (to: Mode, sameRun: boolean) => object,
   *   onMode: (mode: Mode, wordsKey: string) => void,
   *   onBusy: (busy: boolean) => void,
   *   hear: Record<string, (content: any) => void>,
   * }} page the first request for a feed, and what to do with each kind of message that is not the link's
   */
  constructor(link, settings, page) {
    this.#link = link;
    this.#settings = settings;
    this.#page = page;
  }

  useRecording() {
    const recording = new Recording(this.#link, this.#settings.narrow);
    this.#recording = recording;
    this.#link.connect((request) => recording.answer(request), false);
    this.#link.ask(this.#page.greeting("film", false));
  }

  /** @param {string} wordsKey of what to say meanwhile. Any Python that runs is stopped first. */
  startPython(wordsKey) {
    this.#enter("loading", wordsKey);
    if (!this.#recording) this.#link.connect(() => {}, true);
    this.#runtime = new Runtime(this.#settings, this.#checkpoint, (message) => this.#hear(message));
  }

  /** @param {string} wordsKey of why */
  goOnAsFilm(wordsKey) {
    this.#enter("film", wordsKey);
    if (!this.#recording) this.useRecording();
  }

  /**
   * @param {Mode} mode
   * @param {string} wordsKey
   */
  #enter(mode, wordsKey) {
    if (mode !== "live") this.#runtime?.stop();
    clearTimeout(this.#slow);
    this.mode = mode;
    this.#page.onMode(mode, wordsKey);
  }

  #usePython() {
    const sameRun = Boolean(this.#recording) && !this.#checkpoint;
    if (this.#recording) this.#recording.isConnected = false;
    this.#recording = undefined;
    this.#link.connect((request) => this.#send(request), sameRun);
    this.#link.ask({ hello: true, ...this.#page.greeting("live", sameRun) });
  }

  /** @param {Record<string, any>} request */
  #send(request) {
    const fits = Object.keys(request).some(
      (field) => FITS.test(field) && request[field]?.length !== 0 && request[field] !== undefined,
    );
    clearTimeout(this.#slow);
    if (fits) this.#slow = setTimeout(() => this.#page.onBusy(true), SLOW);
    this.#runtime?.send(request);
  }

  /** @param {any} message */
  #hear(message) {
    const [kind] = Object.keys(message);
    if (kind === "ready") this.#usePython();
    else if (kind === "checkpoint") this.#checkpoint = message.checkpoint;
    else if (Object.hasOwn(this.#page.hear, kind)) this.#page.hear[kind](message[kind]);
    else {
      if (kind === "done") this.#finish();
      this.#link.receive(message);
    }
  }

  #finish() {
    if (this.mode !== "live") this.#enter("live", "");
    clearTimeout(this.#slow);
    this.#page.onBusy(false);
  }
}
