// Answers a link from what recording.py has recorded, in place of feed.py: the opening run, or a card's picture.

import { textFrom } from "../../../painters/canvas/embedded.js";
import { byId } from "./dom.js";

/**
 * @import { Link } from "../../view/link.js"
 * @typedef {{film: object[], themes: any[]}} Reel
 */

export class Recording {
  /** Until this is false, it answers. */
  isConnected = true;
  #room = [0, 0];
  #dark = false;
  /** The address of the card that is shown, or "" for the opening run. */
  #card = "";
  /** @type {Map<string, Promise<{marks: string, reels: Record<string, Reel>}>>} */
  #unpacked = new Map();
  /** @type {Record<string, string>} by guide and room; the opening run is under no guide */
  #packed = JSON.parse(byId("recordings").textContent);
  #link;
  #narrow;

  /**
   * @param {Link} link
   * @param {number} narrow the width under which a screen is a phone's
   */
  constructor(link, narrow) {
    this.#link = link;
    this.#narrow = narrow;
  }

  /** @param {any} request */
  async answer(request) {
    this.#room = request.room ?? this.#room;
    this.#dark = request.dark ?? this.#dark;
    this.#card = request.card ?? this.#card;
    const [width, height] = this.#room;
    const isPhone = width < this.#narrow && " phone" in this.#packed;
    const room = isPhone ? "phone" : "wide";
    const guide = new URLSearchParams(this.#card).get("guide") ?? "";
    const hasCard = `${guide} ${room}` in this.#packed;
    const card = hasCard ? this.#card : "";
    const { marks, reels } = await this.#unpack(`${hasCard ? guide : ""} ${room}`);
    if (!this.isConnected) return;
    if (["room", "dark", "card"].some((field) => field in request)) {
      const { film, themes } = reels[card];
      const { shown, pictures } = themes.at(this.#dark ? -1 : 0);
      const widest = isPhone ? width : (height * shown.size[0]) / shown.size[1];
      this.#link.receive({ shown: { ...shown, width: widest }, marks, pictures, film: JSON.stringify(film) });
    }
    this.#link.receive({ done: request.id });
  }

  /** @param {string} name */
  #unpack(name) {
    const unpacked =
      this.#unpacked.get(name) ??
      textFrom(this.#packed[name]).then((text) => {
        const [marks, reels] = text.split("\n");
        return { marks: `[${marks.slice(1)}]`, reels: JSON.parse(reels) };
      });
    this.#unpacked.set(name, unpacked);
    return unpacked;
  }
}
