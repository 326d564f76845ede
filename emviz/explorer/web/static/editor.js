// Write your own: the student's text, which outlasts the worker and the page, and what came of running it.

import { append } from "../../view/elements.js";
import { byId } from "./dom.js";

const INDENT = "    ";
const MARKS = { right: "✓ ", wrong: "✗ ", open: "" };

export class Editor {
  /** @type {(text: string) => void} */
  onRun = () => {};
  onStop = () => {};
  /** @type {(isFree: boolean) => void} whether Python is there, and not taken up with the text */
  onFree = () => {};
  isRunning = false;
  #isAllowed = false;
  /** @type {HTMLTextAreaElement} */
  #text = byId("text");
  #key = `emviz editor ${location.pathname}`;
  #tabLeaves = false;
  #starter;
  /** @type {Element | null} what had the focus when the text began to run */
  #returnTo = null;

  /**
   * @param {string} starter
   * @param {(key: string) => string} say
   */
  constructor(starter, say) {
    const text = this.#text;
    text.value = this.#starter = starter;
    this.#withStorage((storage) => {
      text.value = storage.getItem(this.#key) ?? starter;
    });
    text.oninput = () => {
      this.#withStorage((storage) => storage.setItem(this.#key, text.value));
      this.#numberLines();
    };
    text.onscroll = () => this.#numberLines();
    text.onkeydown = (event) => this.#press(event);
    addEventListener("storage", ({ key, newValue }) => {
      if (key === this.#key && newValue !== null) text.value = newValue; // from this page in another tab
      this.#numberLines();
    });
    byId("run").onclick = () => {
      this.report([["open", [say("editor.running")]]]);
      byId("printed").textContent = "";
      this.#returnTo = document.activeElement;
      this.#setRunning(true);
      byId("stop").focus({ preventScroll: true });
      this.onRun(text.value);
    };
    byId("stop").onclick = () => {
      this.report([["open", [say("editor.stopped")]]]);
      this.onStop();
    };
    // The button itself asks, since a sandbox allows no dialog.
    const reset = byId("reset");
    const label = (/** @type {string} */ key) => {
      reset.dataset.say = key;
      reset.textContent = say(key);
    };
    reset.onblur = () => label("editor.reset");
    reset.onclick = () => {
      if (text.value === this.#starter) return;
      if (reset.dataset.say === "editor.reset") return label("editor.sure");
      label("editor.reset");
      text.select();
      this.#type(this.#starter);
    };
    this.#numberLines();
  }

  /** @param {string} starter for the density on screen; it replaces only a text that has not been touched */
  offer(starter) {
    if (this.#text.value === this.#starter && starter !== this.#starter) this.#text.value = starter;
    this.#starter = starter;
    this.#numberLines();
  }

  /** @param {boolean} allowed whether there is a Python to run the text */
  allow(allowed) {
    this.#isAllowed = allowed;
    this.#setRunning(false);
  }

  /** @param {[keyof MARKS, string[]][]} findings */
  report(findings) {
    byId("findings").replaceChildren();
    for (const [kind, [first, ...others]] of findings) {
      const finding = append(byId("findings"), "div", { className: kind });
      append(finding, "b", { textContent: MARKS[kind] + first });
      for (const line of others) append(finding, "p", { textContent: line });
    }
    byId("findings").scrollIntoView({ block: "nearest" });
    this.#setRunning(false);
  }

  /** @param {boolean} running */
  #setRunning(running) {
    this.isRunning = running;
    byId("run").disabled = running || !this.#isAllowed;
    if (!running && document.activeElement === byId("stop")) {
      const back = /** @type {HTMLElement} */ (this.#returnTo);
      (back?.matches(":enabled") ? back : this.#text).focus({ preventScroll: true });
    }
    byId("stop").disabled = !running;
    this.onFree(this.#isAllowed && !running);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const text = this.#text;
    const leaves = this.#tabLeaves;
    this.#tabLeaves = event.key === "Escape" || (leaves && event.key === "Shift");
    if (event.isComposing) return;
    const start = text.value.slice(0, text.selectionStart).lastIndexOf("\n") + 1;
    const line = text.value.slice(start, text.selectionStart);
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("run").click();
    else if (event.key === "Enter")
      this.#type(`\n${/^ */.exec(line)?.[0]}${/^[^#]*:\s*$/.test(line) ? INDENT : ""}`);
    else if (event.key !== "Tab" || leaves) return;
    else if (!event.shiftKey && text.selectionStart === text.selectionEnd) this.#type(INDENT);
    else this.#shiftLines(start, event.shiftKey);
    event.preventDefault();
  }

  /**
   * @param {number} start of the first selected line
   * @param {boolean} left
   */
  #shiftLines(start, left) {
    const text = this.#text;
    const isCaret = text.selectionStart === text.selectionEnd;
    const end = `${text.value}\n`.indexOf("\n", isCaret ? text.selectionEnd : text.selectionEnd - 1);
    const lines = text.value.slice(start, end);
    const shifted = left ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    text.setSelectionRange(start, end);
    this.#type(shifted);
    text.setSelectionRange(isCaret ? start + shifted.length : start, start + shifted.length);
  }

  /** @param {string} typed in place of the selection; no newer call keeps the browser's undo */
  #type(typed) {
    this.#text.focus();
    document.execCommand("insertText", false, typed);
  }

  #numberLines() {
    byId("lines").textContent = this.#text.value
      .split("\n")
      .map((_, n) => n + 1)
      .join("\n");
    byId("lines").scrollTop = this.#text.scrollTop;
  }

  /** @param {(storage: Storage) => void} use */
  #withStorage(use) {
    try {
      use(localStorage);
    } catch {
      byId("unkept").hidden = false;
    }
  }
}
