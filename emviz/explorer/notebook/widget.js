// The picture as an anywidget, and what it does for the ipywidgets round it: labels, presenting, and the still.

import { addFont, hasFonts } from "../../painters/canvas/painter.js";
import { append } from "../view/elements.js";
import { Link } from "../view/link.js";
import { View } from "../view/view.js";

const SLOW = 700; // milliseconds without an answer, after which it says that it is waiting
const AROUND = 298; // pixels of a window's height that JupyterLab, the cell and the controls take

/** @param {{model: any, el: HTMLElement}} widget */
function render({ model, el }) {
  const words = model.get("words");
  const link = new Link((request) => model.send(request));
  const view = new View(el, link, words);
  /** @type {HTMLElement} */
  let root = el;
  const presenting = () => document.fullscreenElement === root;

  /** @type {(message: any, buffers: DataView<ArrayBuffer>[]) => void} */
  const receive = (message, buffers) => {
    if (!message.fonts) link.receive(message);
    else if (!hasFonts())
      Promise.all(buffers.map((file, n) => addFont(file, n > 0))).then(() => view.repaint());
  };
  model.on("msg:custom", receive);

  // While the kernel is there, the widget stands in for the still picture; afterwards it is the other way round.
  const style = el.appendChild(document.createElement("style"));
  const note = Object.assign(el.appendChild(document.createElement("p")), {
    textContent: words.dead,
    hidden: true,
  });
  const still = `img[src*="${model.get("token")}"]`;
  let known = "";
  function showLiveness() {
    // JupyterLab marks a widget when its kernel restarts, but not when that is shut down.
    const dead = root.matches(".jupyter-widgets-disconnected") || model.widget_manager?.kernel === null;
    const stands = !dead && view.hasPicture; // a busy kernel may take a while to send the first
    if (known === `${dead} ${stands}`) return;
    known = `${dead} ${stands}`;
    style.textContent = stands ? `${still}, .jp-OutputArea-child:has(> * > ${still}) { display: none }` : "";
    note.hidden = !dead;
    root.style.display = dead && document.querySelector(still) ? "none" : "";
  }
  const liveness = setInterval(showLiveness, 500);

  // While another cell runs, a control moves and the picture cannot. A request that gets no answer shows that.
  const waiting = append(view.stage, "div", { className: "emviz-waiting", textContent: words.waiting });
  Object.assign(waiting, { role: "status", hidden: true });
  let [hasMoved, patience] = [false, 0];
  function showWaiting() {
    hasMoved &&= !link.isIdle;
    waiting.hidden = !hasMoved;
    patience = hasMoved ? setTimeout(showWaiting, 100) : 0;
  }
  /** @param {Event} event */
  function expectAnswer(event) {
    if (!(/** @type {Element} */ (event.target).closest(".emviz-control, .emviz-tools"))) return;
    hasMoved = true;
    link.ask({});
    if (!waiting.hidden) return;
    clearTimeout(patience);
    patience = setTimeout(showWaiting, SLOW);
  }

  function measure() {
    if (!el.clientWidth) return;
    if (root === el) adopt(el.closest(".emviz-explorer") ?? el);
    // A frame, as in Colab, is as high as what it holds, which says nothing of the window.
    const high = window.top === window ? innerHeight : 0.85 * screen.availHeight;
    const height = Math.min(Math.max(400, high - AROUND), (el.clientWidth * 9) / 16);
    view.fit(presenting() ? null : height);
  }

  const watchers = {
    size: new ResizeObserver(measure),
    theme: new MutationObserver(() => link.ask({ dark: isDark() })),
    widgets: new MutationObserver(() => label(root, words)),
  };

  /** @param {HTMLElement} explorer */
  function adopt(explorer) {
    root = explorer;
    root.lang = words.lang;
    view.takeKeysIn(root);
    for (const kind of ["pointerdown", "keydown", "change"]) root.addEventListener(kind, expectAnswer, true);
    root.addEventListener("fullscreenchange", () => {
      measure();
      view.focus();
    });
    watchers.widgets.observe(root, { subtree: true, childList: true, attributeFilter: ["class"] });
    label(root, words);
    showLiveness();
  }

  view.onFirstPicture = showLiveness;
  view.onSettled = () => link.ask({ still: true });
  view.onPresent = () => (presenting() ? document.exitFullscreen() : root.requestFullscreen());
  link.hold(() => {
    link.ask({ hello: true, fonts: !hasFonts(), dark: isDark() });
    showLiveness();
    measure();
  });
  watchers.size.observe(el);
  addEventListener("resize", measure);
  for (const element of [document.documentElement, document.body]) {
    watchers.theme.observe(element, {
      attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind", "theme"],
    });
  }

  return () => {
    model.off("msg:custom", receive);
    removeEventListener("resize", measure);
    for (const watcher of Object.values(watchers)) watcher.disconnect();
    clearInterval(liveness);
    clearTimeout(patience);
    view.close();
  };
}

/** In JupyterLab, VS Code or Colab. */
function isDark() {
  const dark = '[data-jp-theme-light="false"], [data-vscode-theme-kind="vscode-dark"], html[theme="dark"]';
  return document.body.closest(dark) !== null;
}

/**
 * Give a screen reader what ipywidgets leaves out.
 * @param {HTMLElement} root
 * @param {Record<string, string>} words
 */
function label(root, words) {
  for (const control of root.querySelectorAll(".emviz-control")) {
    const texts = [".widget-label", ".widget-html-content"].map(
      (part) => control.querySelector(part)?.textContent,
    );
    for (const part of control.querySelectorAll(".noUi-handle, .ui-slider-handle, .widget-readout")) {
      part.ariaLabel = texts.filter(Boolean).join(": ");
      part.role = part.matches(".widget-readout") ? "textbox" : "slider"; // ipywidgets 7 gives neither a role
      if (part.role === "slider")
        part.ariaValueText = control.querySelector(".widget-readout")?.textContent ?? null;
    }
  }
  for (const button of root.querySelectorAll(".widget-toggle-button")) {
    button.ariaPressed = String(button.classList.contains("mod-active"));
  }
  Object.assign(root.querySelector(".widget-toggle-buttons") ?? {}, {
    role: "group",
    ariaLabel: words.pointer,
  });
  Object.assign(root.querySelector(".emviz-status") ?? {}, { role: "status" });
}

export default { render };
