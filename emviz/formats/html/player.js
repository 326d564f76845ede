// The page of a film: its canvas, its buttons, and the keys, taps and links that move it.

import { between } from "../../painters/canvas/between.js";
import { bytesFrom, textFrom } from "../../painters/canvas/embedded.js";
import { MarkTable } from "../../painters/canvas/marks.js";
import { addFont, paint } from "../../painters/canvas/painter.js";
import { Playhead } from "./playhead.js";

/**
 * @import { Frame } from "./playhead.js"
 * @typedef {{size: [number, number], pictures: number[]}} Layout
 * @typedef {{marks: unknown[], frames: Frame[], layouts: Layout[], stages: {frame: number, label: string}[],
 *   future: boolean, paper: string, fonts: string[]}} Recording
 */

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);

/** @type {Recording} */
const film = JSON.parse(await textFrom(find("#film").textContent));
await Promise.all(film.fonts.map((woff, n) => addFont(bytesFrom(woff), n > 0)));

const table = new MarkTable();
table.extend(film.marks);
const head = new Playhead(film.frames);
const duration = head.starts[head.last];
/** @type {HTMLCanvasElement} */
const canvas = find("canvas");
/** @type {HTMLElement} */
const main = find("main");
/** @type {HTMLInputElement} */
const scrubber = find("#scrubber");
const still = matchMedia("(prefers-reduced-motion: reduce)");

let layout = film.layouts[0];
let painted = "";
let ticking = false;
let pointed = false; // whether the menu of speeds was opened with the pointer

const stageMarks = film.stages.map(({ frame, label }, n) => {
  const [start, end] = [head.starts[frame], head.starts[film.stages[n + 1]?.frame ?? head.last]];
  const mark = find("#stages").appendChild(document.createElement("span"));
  Object.assign(mark.style, {
    left: `${(100 * start) / duration}%`,
    width: `${(100 * (end - start)) / duration}%`,
  });
  Object.assign(mark.appendChild(document.createElement("b")), {
    textContent: label,
    className: label[1] ? "long" : "",
  });
  return mark;
});

/** Take the layout whose type comes out largest, with a pixel of the canvas for each of the screen's. */
function fit() {
  /** @param {Layout} layout */
  const zoom = ({ size }) => Math.min(main.clientWidth / size[0], main.clientHeight / size[1]);
  layout = film.layouts.reduce((best, other) => (zoom(other) > 1.2 * zoom(best) ? other : best));
  const density = Math.min(4, devicePixelRatio * (visualViewport?.scale ?? 1));
  [canvas.width, canvas.height] = layout.size.map((side) =>
    Math.max(1, Math.floor(side * zoom(layout) * density)),
  );
  Object.assign(canvas.style, {
    width: `${canvas.width / density}px`,
    height: `${canvas.height / density}px`,
  });
  painted = "";
  show();
}

function show() {
  const { step, position, speech } =
    film.frames[head.playing ? head.resting : Math.max(head.goal, head.resting)];
  if (painted !== `${head.index} ${head.share}`) {
    painted = `${head.index} ${head.share}`;
    const [now, next] = layout.pictures.slice(head.index, head.index + 2).map((number) => table.get(number));
    paint(
      canvas,
      head.share ? between(now, next, head.share) : now,
      film.paper,
      canvas.width / layout.size[0],
    );
  }
  scrubber.valueAsNumber = head.time;
  find("#play").setAttribute("aria-pressed", head.playing);
  for (const [n, mark] of stageMarks.entries())
    mark.hidden = !film.future && film.stages[n].frame > head.index;
  canvas.ariaLabel = scrubber.ariaValueText = speech;
  canvas.dataset.step = String(step);
  find("#link").textContent = position;
  find("#link").href = `#step=${step}`;
}

/**
 * Do something to the playhead, and follow it until it rests.
 * @param {() => void} action
 */
function act(action) {
  action();
  show();
  if (!head.playing) updateAddress();
  let before = performance.now();
  const tick = () => {
    const now = performance.now();
    // After a spell in a hidden tab, the film goes on from where it was.
    if (head.isMoving) head.advance((Math.min(now - before, 250) / 1000) * Number(find("#speed").value));
    before = now;
    show();
    ticking = head.isMoving;
    if (ticking) requestAnimationFrame(tick);
    else updateAddress();
  };
  if (head.isMoving && !ticking) requestAnimationFrame(tick);
  ticking ||= head.isMoving;
}

function updateAddress() {
  try {
    history.replaceState(null, "", find("#link").href);
  } catch {
    // A sandboxed frame has no history.
  }
}

function followLink() {
  act(() => head.toStep(Number(/step=(-?\d+)/.exec(location.hash)?.[1] ?? -1)));
}

const forward = () => act(() => head.forward(!still.matches));
const back = () => act(() => head.back());
const toggle = () => act(() => head.toggle());
const fill = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

/**
 * In a deck of reveal.js, a key that would go past an end of the film turns the deck's slide instead.
 * @param {"next" | "prev"} way
 */
function turn(way) {
  const isAtEnd = way === "next" ? head.goal === head.last && !head.playing : head.goal === 0;
  if (isAtEnd && parent !== window) parent.postMessage(JSON.stringify({ method: way }), "*");
  else (way === "next" ? forward : back)();
}
const [next, previous] = [() => turn("next"), () => turn("prev")];

/** @type {Record<string, () => void>} */
const keys = {
  ...{ ArrowRight: next, ArrowDown: next, PageDown: next },
  ...{ ArrowLeft: previous, ArrowUp: previous, PageUp: previous },
  ...{ Home: () => act(() => head.jump(0)), End: () => act(() => head.jump(head.last)), " ": toggle },
  ...(document.fullscreenEnabled ? { f: fill, F: fill } : {}),
};
// A deck hands on its clicker's keys as messages.
window.onmessage = ({ source, data }) => {
  if (source === parent && Object.hasOwn(keys, data?.emvizKey)) keys[data.emvizKey]();
};
window.onkeydown = (event) => {
  const inMenu = event.target === find("#speed") && ["ArrowUp", "ArrowDown"].includes(event.key);
  if (!Object.hasOwn(keys, event.key) || inMenu || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};

// A swipe turns the page its way. A tap goes forward, or back on the left quarter.
/** @type {number | null} */
let downAt = null;
main.onpointerdown = (event) => {
  downAt = event.button ? null : event.clientX;
};
main.onpointerup = (event) => {
  if (downAt === null) return;
  const moved = event.clientX - downAt;
  downAt = null;
  ((Math.abs(moved) > 40 ? moved > 0 : event.clientX < innerWidth / 4) ? back : forward)();
};

find("#play").onclick = toggle;
find("#back").onclick = back;
find("#forward").onclick = forward;
Object.assign(find("#full"), { onclick: fill, hidden: !document.fullscreenEnabled });
find("#speed").onchange = () => pointed && find("#speed").blur(); // so that the arrows go on stepping
find("#speed").onpointerdown = () => (pointed = true);
find("#speed").onkeydown = () => (pointed = false);
scrubber.max = String(duration);
scrubber.oninput = () => {
  head.seek(scrubber.valueAsNumber);
  show();
};
scrubber.onchange = () => act(() => (head.goal = head.resting));

find("nav").hidden = canvas.hidden = false;
new ResizeObserver(fit).observe(main);
visualViewport?.addEventListener("resize", fit);
window.onhashchange = followLink;
fit();
followLink();
