// Keeps the page's address true of its picture. address.py writes and reads all of it but the step and the card.

/** @import { View } from "../../view/view.js" */

const PAUSE = 250; // milliseconds; browsers refuse to change an address many times a second

export class Address {
  /** The one that is to be followed once Python is there. */
  #asked = "";
  #nearest = 0;
  #timer = 0;
  #isTouched = false;
  #view;
  #openingStep;

  /**
   * @param {View} view
   * @param {number | null} openingStep the step that an empty address stands for, unless that is a guide
   */
  constructor(view, openingStep) {
    this.#view = view;
    this.#openingStep = openingStep;
    for (const kind of ["pointerdown", "keydown", "input"]) {
      addEventListener(kind, () => (this.#isTouched ||= true), true);
    }
  }

  /** Whether it asks for more than a step, which the opening run cannot give. */
  get asksForSettings() {
    return this.#asked.split("&").some((part) => part && !part.startsWith("step="));
  }

  get asked() {
    return this.#asked;
  }

  /** @param {string} address to keep until Python has loaded */
  hold(address) {
    this.#asked = address;
  }

  /** Meanwhile, go as near to its step as the recording can. */
  approach() {
    const { player } = this.#view;
    const step = Number(new URLSearchParams(this.#asked).get("step") ?? NaN);
    if (step >= 0 && Number.isInteger(step) && !this.asksForSettings) this.#view.act(() => player.go(step));
    this.#nearest = player.step;
  }

  /** The request that follows it, once. */
  take() {
    const request = this.#isPending ? { address: this.#asked } : {};
    this.#asked = "";
    return request;
  }

  /**
   * @param {string} settings
   * @param {boolean} withStep
   * @param {number | null} card of the guide that is open, from 0
   */
  write(settings, withStep, card) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if ((this.#isPending && card === null) || !(this.#isTouched || location.hash)) return;
      const { step } = this.#view.player;
      const fields = new URLSearchParams(this.#isPending ? this.#asked : settings);
      const isOpening = !settings && step === this.#openingStep;
      const hasPointsAlone = fields.get("step") === "data" && step === 0;
      if (card !== null) fields.set("card", String(card + 1));
      if (withStep && !(isOpening || hasPointsAlone || this.#isPending)) fields.set("step", String(step));
      const text = String(fields).replaceAll("%2C", ",").replaceAll("%3B", ";");
      try {
        history.replaceState(null, "", text ? `#${text}` : location.href.split("#")[0]);
      } catch {} // a sandbox may forbid it
    }, PAUSE);
  }

  /** A step alone no longer counts once the student has gone on from it. */
  get #isPending() {
    const { player } = this.#view;
    return this.asksForSettings || (this.#asked !== "" && player.step === this.#nearest && !player.playing);
  }
}
