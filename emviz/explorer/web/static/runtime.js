// One worker with Python in it, from its start to its end.

import { bytesOf, textOf } from "./dom.js";

const SILENCE = 60_000; // milliseconds in which a request under way brings nothing, after which loading has failed

export class Runtime {
  #worker;
  #watch = 0;

  /**
   * @param {{worker: string, runtime: string}} settings
   * @param {string} checkpoint what to go on from, if not from the opening
   * @param {(message: any) => void} hear
   */
  constructor(settings, checkpoint, hear) {
    // A page from disk may not start a module from a blob; a worker from data may not read its own site.
    const source =
      origin === "null"
        ? `data:text/javascript,${encodeURIComponent(settings.worker)}`
        : URL.createObjectURL(new Blob([settings.worker], { type: "text/javascript" }));
    const expectProgress = () => {
      this.#watch = setTimeout(() => hear({ failed: "nothing has come for a minute" }), SILENCE);
    };
    this.#worker = new Worker(source, { type: "module" });
    this.#worker.onerror = (event) => {
      event.preventDefault();
      hear({ failed: event.message || "the worker could not start" });
    };
    this.#worker.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      clearTimeout(this.#watch);
      if (message.fetching) expectProgress(); // compiling, and the first fit, may take any time
      if (message.ready) this.#worker.onerror = null;
      hear(message);
    };
    expectProgress();
    const runtime = new URL(settings.runtime, document.baseURI).href;
    textOf("opening").then((opening) =>
      this.send({ runtime, python: bytesOf("python"), opening, checkpoint }),
    );
  }

  /** @param {object} request */
  send(request) {
    this.#worker.postMessage(request);
  }

  /** At once, even in an endless loop. */
  stop() {
    clearTimeout(this.#watch);
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }
}
