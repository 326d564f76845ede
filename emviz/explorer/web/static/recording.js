// Answers a link from what recording.py has recorded, in place of feed.py.

import { byId, textOf } from "./dom.js";

/** @import { Link } from "../../view/link.js" */

export class Recording {
  /** Until this is false, it answers. */
  isConnected = true;
  #room = [0, 0];
  #dark = false;
  /** @type {Map<string, Promise<{marks: string, film: object[], themes: any[]}>>} */
  #unpacked = new Map();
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
    const [width, height] = this.#room;
    const isPhone = width < this.#narrow && byId("phone").textContent;
    const { marks, film, themes } = await this.#unpack(isPhone ? "phone" : "wide");
    if (!this.isConnected) return;
    if ("room" in request || "dark" in request) {
      const { shown, pictures } = themes.at(this.#dark ? -1 : 0);
      const widest = isPhone ? width : (height * shown.size[0]) / shown.size[1];
      this.#link.receive({ shown: { ...shown, width: widest }, marks, pictures, film: JSON.stringify(film) });
    }
    this.#link.receive({ done: request.id });
  }

  /** @param {string} room */
  #unpack(room) {
    const unpacked =
      this.#unpacked.get(room) ??
      textOf(room).then((text) => {
        const [marks, rest] = text.split("\n");
        return { marks: `[${marks.slice(1)}]`, ...JSON.parse(rest) };
      });
    this.#unpacked.set(room, unpacked);
    return unpacked;
  }
}
