// Keeps the page's address true of its picture. address.py writes and reads all of it but the step.

/** @import { View } from "../../view/view.js" */

const PAUSE = 250; // milliseconds; browsers refuse to change an address many times a second

export class Address {
  /** The one that the page was opened with, until Python takes it. */
  #asked = location.hash.slice(1);
  #nearest = 0;
  #timer = 0;
  #view;
  #openingStep;

  /**
   * @param {View} view
   * @param {number} openingStep
   */
  constructor(view, openingStep) {
    this.#view = view;
    this.#openingStep = openingStep;
  }

  /** Whether it asks for more than a step, which the recording cannot give. */
  get asksForSettings() {
    return this.#asked.split("&").some((part) => part && !part.startsWith("step="));
  }

  /** Until Python has loaded, go as near to its step as the recording can. */
  approach() {
    this.#asked = location.hash.slice(1);
    const { player } = this.#view;
    const step = Number(new URLSearchParams(this.#asked).get("step") ?? NaN);
    if (Number.isInteger(step) && !this.asksForSettings) this.#view.act(() => player.go(step));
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
   */
  write(settings, withStep) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.#isPending) return;
      const { step } = this.#view.player;
      const isOpening = !settings && step === this.#openingStep;
      const text = [settings, withStep && !isOpening ? `step=${step}` : ""].filter(Boolean).join("&");
      history.replaceState(null, "", text ? `#${text}` : location.href.split("#")[0]);
    }, PAUSE);
  }

  /** A step alone no longer counts once the student has gone on from it. */
  get #isPending() {
    const { player } = this.#view;
    return this.asksForSettings || (this.#asked !== "" && player.step === this.#nearest && !player.playing);
  }
}
