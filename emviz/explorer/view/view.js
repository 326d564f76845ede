// The explorer's picture and the buttons under it: what they show, and what the pointer and the keys do.

import { hasFonts, paint } from "../../painters/canvas/painter.js";
import { append } from "./elements.js";
import { Player } from "./player.js";

/**
 * @import { Link } from "./link.js"
 * @import { Mark } from "../../painters/canvas/marks.js"
 */

const QUIET = 150; // milliseconds without a new run, after which the kernel has time for more than the picture
const SETTLED = 700; // and without any change, after which the picture counts as settled
const ICONS = {
  play: '<path class="go" d="M5 3v16l14-8z" fill="currentColor"/><path class="halt" d="M6 3v16M16 3v16" stroke-width="5"/>',
  stop: '<path d="M5 5h12v12H5z" fill="currentColor"/>',
  back: '<path d="M15 3l-8 8 8 8"/>',
  forward: '<path d="M7 3l8 8-8 8"/>',
  stage: '<path d="M3 3l8 8-8 8M11 3l8 8-8 8"/>',
  end: '<path d="M4 3l8 8-8 8M18 3v16"/>',
  present: '<path d="M2 8V2h6M14 2h6v6M20 14v6h-6M8 20H2v-6"/>',
};

export class View {
  onPresent = () => {};
  onFirstPicture = () => {};
  onSettled = () => {};
  hasPicture = false;
  /** @type {number[]} */
  room = [];
  /** @type {Mark | undefined} */
  #painted;
  /** @type {number | null} */
  #height = 0;
  #ticking = false;
  #toldStep = 0;
  #quiet = false;
  #timers = { quiet: 0, settled: 0 };

  /**
   * @param {HTMLElement} parent
   * @param {Link} link
   * @param {Record<string, string>} words
   */
  constructor(parent, link, words) {
    const reduced = matchMedia("(prefers-reduced-motion: reduce)");
    this.link = link;
    this.player = new Player(link, () => !reduced.matches);
    this.root = append(parent, "div", {
      className: "emviz-view",
      onkeydown: (/** @type {KeyboardEvent} */ e) => this.key(e),
    });
    addEventListener("keydown", this.#claimKey, true);
    this.stage = append(this.root, "div", { className: "emviz-stage" });
    this.canvas = append(this.stage, "canvas", { role: "img", tabIndex: 0, height: 0 });
    this.brush = append(this.stage, "div", { className: "emviz-brush", hidden: true });
    const bar = append(this.root, "div", { className: "emviz-player" });
    /** @type {(name: keyof ICONS, action: () => void) => HTMLButtonElement} */
    const button = (name, action) =>
      append(bar, "button", {
        ...{ name, onclick: () => this.act(action) },
        innerHTML: `<svg viewBox="0 0 22 22" aria-hidden="true">${ICONS[name]}</svg>`,
      });
    const { player } = this;
    this.play = button("play", () => player.toggle());
    button("stop", () => player.go(0));
    button("back", () => player.go(player.step - 1));
    button("forward", () => player.go(player.step + 1));
    this.toStage = button("stage", () =>
      player.go(link.shown?.stages.find((end) => end > player.step) ?? player.last),
    );
    button("end", () => player.go(player.last));
    this.scrubber = append(bar, "input", { type: "range", min: 0 });
    this.scrubber.oninput = () => this.act(() => player.go(this.scrubber.valueAsNumber));
    this.position = append(bar, "span");
    const present = button("present", () => this.onPresent());
    this.presentLabel = append(present, "span");
    present.hidden = !document.fullscreenEnabled;
    this.label(words);
    this.#followPointer();
    link.onNews = (what) => this.#hear(what);
  }

  /** @param {Record<string, string>} words */
  label(words) {
    for (const button of this.root.querySelectorAll("button"))
      button.title = button.ariaLabel = words[button.name];
    this.scrubber.ariaLabel = words.step;
    this.presentLabel.textContent = words.present;
  }

  /** @param {number} longer the picture on screen, with this many pixels along its longer side */
  copy(longer) {
    const [canvas, { shown }] = [document.createElement("canvas"), this.link];
    if (!shown || !this.#painted) return canvas;
    const scale = longer / Math.max(...shown.size);
    [canvas.width, canvas.height] = shown.size.map((side) => Math.round(side * scale));
    paint(canvas, this.#painted, shown.paper, scale);
    return canvas;
  }

  /** @param {number | null} height the room that the picture has; with null, all that is left */
  fit(height) {
    this.#height = height;
    const room = [this.stage.clientWidth, Math.floor(height ?? this.stage.clientHeight)];
    if (String(room) !== String(this.room)) this.link.ask({ room });
    this.room = room;
    this.repaint();
  }

  repaint() {
    this.#painted = undefined;
    this.#show();
  }

  focus() {
    this.canvas.focus({ preventScroll: true });
  }

  close() {
    removeEventListener("keydown", this.#claimKey, true);
    for (const timer of Object.values(this.#timers)) clearTimeout(timer);
    this.player.go(this.player.step);
    this.link.onNews = () => {};
  }

  /**
   * Keep a clicker working among the controls round the picture. Page Up and Page Down never move a slider, and in
   * full screen a slider that has been dragged gives the keys back.
   * @param {HTMLElement} around
   */
  takeKeysIn(around) {
    const isOnSlider = (/** @type {Event} */ event) =>
      /** @type {Element} */ (event.target).closest('[type="range"], .slider-container') !== null;
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      if (document.fullscreenElement || (isOnSlider(event) && event.key.startsWith("Page"))) this.key(event);
    };
    const onPress = (/** @type {Event} */ event) => {
      if (document.fullscreenElement && isOnSlider(event))
        addEventListener("pointerup", () => setTimeout(() => this.focus()), { once: true, capture: true });
    };
    around.addEventListener("keydown", onKey, true);
    around.addEventListener("pointerdown", onPress, true);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const action = this.#actionFor(event);
    if (!action) return;
    action();
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * Before JupyterLab sees a key, tell it whether to leave that one alone. Others, such as Ctrl+S, stay its own.
   * @param {KeyboardEvent} event
   */
  #claimKey = (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!this.root.contains(target)) return;
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    const worksControl = isPlain && target !== this.canvas && /^(Enter| |Arrow.*)$/.test(event.key);
    this.root.toggleAttribute("data-lm-suppress-shortcuts", worksControl || Boolean(this.#actionFor(event)));
  };

  /**
   * @param {KeyboardEvent} event
   * @returns {(() => void) | undefined} what the key does here, if anything
   */
  #actionFor(event) {
    const { player } = this;
    const target = /** @type {HTMLElement} */ (event.target);
    if (target.matches("textarea")) return;
    const [forward, back] = [1, -1].map((by) => () => player.go(player.step + by));
    /** @type {Record<string, () => void>} */
    const keys = { PageDown: forward, PageUp: back };
    // A slider or a menu keeps its arrows, and a button its space bar.
    if (this.root.contains(target) && target !== this.scrubber) {
      Object.assign(keys, { ArrowRight: forward, ArrowDown: forward, ArrowLeft: back, ArrowUp: back });
    }
    if (!target.matches("[contenteditable], [type=number]")) {
      Object.assign(keys, { Home: () => player.go(0), End: () => player.go(player.last) });
    }
    if (!target.matches("button, select, summary, [contenteditable]")) keys[" "] = () => player.toggle();
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) return () => this.link.ask({ undo: true });
    if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    return () => this.act(keys[event.key]);
  }

  /**
   * Do something to the player, and follow it until it rests.
   * @param {() => void} action
   */
  act(action) {
    action();
    this.#quiet = true;
    this.#show();
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      this.player.advance(Math.min(now - before, 250) / 1000);
      before = now;
      this.#show();
      this.#ticking = this.player.isMoving;
      if (this.#ticking) requestAnimationFrame(tick);
    };
    if (this.player.isMoving && !this.#ticking) requestAnimationFrame(tick);
    this.#ticking ||= this.player.isMoving;
  }

  /** @param {"run" | "look" | "pictures"} what */
  #hear(what) {
    const { shown } = this.link;
    if (shown && what === "run") {
      this.player.reset(shown.step, shown.rewound);
      this.#toldStep = shown.step;
    }
    if (what !== "pictures") {
      this.#quiet = false;
      clearTimeout(this.#timers.quiet);
      this.#timers.quiet = setTimeout(() => this.act(() => {}), QUIET);
    }
    if (!this.#ticking) this.#show();
  }

  #show() {
    const { player, link } = this;
    if (!link.shown) return;
    const picture = player.picture();
    if (picture && picture.mark !== this.#painted && hasFonts()) {
      this.#paint(picture.mark, link.shown);
      this.position.textContent = this.scrubber.ariaValueText = picture.position;
      if (picture.speech) this.canvas.ariaLabel = picture.speech;
      clearTimeout(this.#timers.settled);
      this.#timers.settled = setTimeout(() => player.playing || this.onSettled(), SETTLED);
    }
    this.play.ariaPressed = String(player.playing);
    this.toStage.hidden = link.shown.stages.length < 2;
    this.scrubber.max = String(player.last);
    this.scrubber.value = this.canvas.dataset.step = String(player.step);
    this.canvas.dataset.tool = link.shown.tool;
    this.#fetch();
  }

  /** Tell the step, and ask for what is needed; or if there is time, for what soon may be. */
  #fetch() {
    const { player, link } = this;
    const step = player.step === this.#toldStep ? {} : { step: player.step };
    const needed = player.needed().slice(0, 6);
    this.#toldStep = player.step;
    if ("step" in step || (needed.length && link.isIdle)) link.ask({ ...step, want: needed });
    else if (!link.isIdle || !this.#quiet || player.playing) return;
    else if (link.shown?.searching) link.ask({ search: true });
    else if (player.near().length) link.ask({ want: player.near().slice(0, 4) });
  }

  /**
   * @param {Mark} mark
   * @param {import("./link.js").Shown} shown
   */
  #paint(mark, { size, width, paper }) {
    const { canvas, stage } = this;
    const most = this.#height === null ? stage.clientHeight / size[1] : width / size[0];
    const scale = Math.min(stage.clientWidth / size[0], most) * devicePixelRatio;
    const pixels = size.map((side) => Math.round(side * scale));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    canvas.style.width = `${pixels[0] / devicePixelRatio}px`;
    paint(canvas, mark, paper, scale);
    this.#painted = mark;
    if (this.hasPicture) return;
    this.hasPicture = true;
    this.onFirstPicture();
  }

  #followPointer() {
    const { canvas, brush, link } = this;
    let pressed = false;
    /** @type {(kind: string, event: PointerEvent) => void} */
    const report = (kind, event) => {
      if (!link.shown?.tool) return;
      const [box, stage] = [canvas, this.stage].map((element) => element.getBoundingClientRect());
      const zoom = box.width / link.shown.size[0];
      brush.hidden = !link.shown.brush;
      brush.style.cssText = `left: ${event.clientX - stage.left}px; top: ${event.clientY - stage.top}px;
        width: ${2 * link.shown.brush * zoom}px`;
      if (!pressed || (kind !== "down" && link.shown.tool === "inspect")) return;
      link.ask({ events: [[kind, (event.clientX - box.left) / zoom, (event.clientY - box.top) / zoom]] });
    };
    canvas.onpointerdown = (event) => {
      pressed = event.button === 0;
      if (pressed) canvas.setPointerCapture(event.pointerId);
      if (pressed && this.player.playing && link.shown?.tool) this.act(() => this.player.toggle());
      report("down", event);
    };
    canvas.onpointermove = (event) => report("move", event);
    canvas.onpointerup = (event) => {
      report("up", event);
      pressed = false;
    };
    canvas.onpointercancel = canvas.onpointerleave = () => {
      pressed = false;
      brush.hidden = true;
    };
  }
}
