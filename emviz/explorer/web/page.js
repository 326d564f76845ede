// Puts the page together. The picture comes from the recording at first, and from Python once that has loaded.

import { addFont } from "../../painters/canvas/painter.js";
import { Link } from "../view/link.js";
import { View } from "../view/view.js";
import { all, byId, bytesOf, translate } from "./dom.js";
import { Editor } from "./editor.js";
import { acceptFiles, download } from "./files.js";
import { Form } from "./form.js";
import { Recording } from "./recording.js";
import { Runtime } from "./runtime.js";
import { Tabs } from "./tabs.js";

/** @import { Described } from "./form.js" */

const SLOW = 400; // milliseconds, after which a request is said to be under way
const BELOW = 100; // pixels of the window that the player and the status take
const SAVED_WIDTH = 1920;

const settings = JSON.parse(byId("settings").textContent);
const main = all("main")[0];
const isOffline = !URL.canParse(settings.runtime);
/** @type {{words: Record<string, string>, form: Described}} */
let { words, form: described } = settings;
/** @type {Runtime | undefined} */
let runtime;
/** @type {Recording | undefined} */
let recording;
let [checkpoint, slow, nearest] = ["", 0, 0];
/** The address that the page was opened with, until Python has taken it. */
let asked = location.hash.slice(1);

const link = new Link(() => {});
const view = new View(byId("picture"), link, words);
const form = new Form(link);
const tabs = new Tabs(view);
const editor = new Editor(settings.starter, () => words["editor.sure"]);

// Words

/**
 * @param {string} text
 * @param {boolean} isProblem
 */
function announce(text, isProblem = false) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
  byId("status").className = isProblem ? "problem" : "";
}

function showWords() {
  translate(words);
  view.label(words);
  tabs.label(words);
  document.title = all("h1")[0].textContent = settings.title || words.title;
  byId("loads").textContent = words[isOffline ? "loads.offline" : "loads.cdn"];
  byId("lang").value = words.lang;
}

// The room and the theme

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => document.documentElement.style.colorScheme === "dark";

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  byId("dark").ariaPressed = String(dark);
  link.ask({ dark });
}

function measure() {
  const high = (view.stage.clientWidth * 9) / 16;
  const isPhone = view.stage.clientWidth < settings.narrow; // whose height changes as it scrolls
  const fitted = isPhone ? high : Math.min(high, Math.max(320, innerHeight - BELOW));
  view.fit(document.fullscreenElement ? null : fitted);
}

// The address

const askedSettings = () => asked.split("&").filter((part) => part && !part.startsWith("step="));

/** Whether the address is still to be followed. A step alone is not, once the student has gone on from it. */
const isAsking = () =>
  askedSettings().length > 0 || (asked !== "" && view.player.step === nearest && !view.player.playing);

function writeAddress() {
  if (isAsking()) return;
  const isOwnRun = !described.isLab && !described.example;
  const isOpening = !described.address && view.player.step === settings.step;
  const step = isOwnRun || isOpening ? "" : `step=${view.player.step}`;
  const address = [described.address, step].filter(Boolean).join("&");
  if (address !== location.hash.slice(1))
    history.replaceState(null, "", address ? `#${address}` : location.href.split("#")[0]);
}

/** The recording goes as near to the address's step as it can. Python will go to the step itself. */
function goToAskedStep() {
  const step = Number(new URLSearchParams(asked).get("step") ?? NaN);
  if (Number.isInteger(step) && !askedSettings().length) view.act(() => view.player.go(step));
  nearest = view.player.step;
}

// Where the pictures come from

/** @param {"loading" | "live" | "film"} mode */
function setMode(mode) {
  main.dataset.mode = mode;
  for (const id of ["tabs", "lab", "examples", "lang", "run"]) byId(id).disabled = mode !== "live";
  byId("stop").disabled = true;
  byId("progress").hidden = mode !== "loading";
  byId("retry").hidden = mode !== "film";
}

function useRecording() {
  const source = new Recording(link, settings.narrow);
  recording = source;
  described = settings.form;
  link.connect((request) => source.answer(request), false);
  link.ask({ room: view.room, dark: isDark() });
  form.show(described, words);
}

function usePython() {
  const isFirst = Boolean(recording) && !checkpoint;
  if (recording) recording.isConnected = false;
  link.connect(sendToPython, isFirst);
  const step = isFirst && view.player.step !== settings.step ? { step: view.player.step } : {};
  link.ask({
    hello: true,
    room: view.room,
    dark: isDark(),
    ...step,
    ...(isAsking() ? { address: asked } : {}),
  });
  [recording, asked] = [undefined, ""];
  setMode("live");
}

/** @param {object} request */
function sendToPython(request) {
  clearTimeout(slow);
  if (!("search" in request || "code" in request)) slow = setTimeout(() => announce(words.fitting), SLOW);
  runtime?.send(request);
}

/** @param {string} key of the words to show meanwhile */
function startPython(key) {
  runtime?.stop();
  clearTimeout(slow);
  if (!recording) link.connect(() => {}, true);
  setMode("loading");
  announce(words[key]);
  byId("progress").value = 0;
  runtime = new Runtime(settings, checkpoint, hear);
}

/** @param {string} key of the words that say why */
function goOnAsFilm(key) {
  runtime?.stop();
  if (!recording) useRecording();
  setMode("film");
  announce(words[key], true);
}

/** What to do with each kind of message from the worker. Any other is the link's. */
const HANDLERS = {
  /** @param {number} share */
  progress(share) {
    byId("progress").value = share;
  },
  ready: usePython,
  /** @param {string} reason */
  failed(reason) {
    console.warn(reason);
    goOnAsFilm("failed");
  },
  /** @param {{error: string, fatal: boolean}} crash */
  crashed({ error, fatal }) {
    described.status = { text: words.crashed.replace("{error}", () => error), problem: true };
    if (!byId("stop").disabled) showOutcome({ findings: [["wrong", [described.status.text]]] });
    if (fatal) startPython("loading.again");
  },
  /** @param {Record<string, string>} all */
  words(all) {
    words = all;
    showWords();
  },
  /** @param {Described} now */
  form(now) {
    described = now;
    form.show(now, words);
    tabs.follow(now);
  },
  /** @param {string} text */
  checkpoint(text) {
    checkpoint = text;
  },
  outcome: showOutcome,
  play: () => view.act(() => view.player.toggle()),
  /** @param {{name: string, text: string}} file */
  download: ({ name, text }) => download(name, new Blob([text], { type: "text/csv" })),
};

/** @param {any} message */
function hear(message) {
  const [kind] = /** @type {(keyof HANDLERS)[]} */ (Object.keys(message));
  if (Object.hasOwn(HANDLERS, kind)) return HANDLERS[kind](/** @type {never} */ (message[kind]));
  if ("done" in message) {
    clearTimeout(slow);
    announce(described.status.text, described.status.problem);
  }
  link.receive(message);
}

// Write your own

/** @param {{findings: any[], printed?: string}} outcome */
function showOutcome({ findings, printed }) {
  editor.report(findings, printed);
  [byId("run").disabled, byId("stop").disabled] = [false, true];
}

editor.onRun = (/** @type {string} */ code) => {
  [byId("run").disabled, byId("stop").disabled] = [true, false];
  editor.report([["open", [words["editor.running"]]]]);
  link.ask({ code });
};
byId("stop").onclick = () => {
  editor.report([["open", [words["editor.stopped"]]]]);
  startPython("loading.again");
};

// All else that the student can do

acceptFiles(
  (file) => {
    tabs.select("lab");
    link.ask({ file });
  },
  (key) => {
    described.status = { text: words[key], problem: true };
    announce(words[key], true);
  },
);
byId("save").onclick = () => {
  const scale = SAVED_WIDTH / Math.max(...(link.shown?.size ?? [1]));
  view.copy(scale).toBlob((picture) => picture && download(`em-step-${view.player.step}.png`, picture));
};
byId("retry").onclick = () => startPython("loading");
byId("lang").onchange = () => link.ask({ lang: byId("lang").value });
byId("dark").onclick = () => setTheme(!isDark());
prefersDark.onchange = () => settings.theme || setTheme(prefersDark.matches);
view.onPresent = () => (document.fullscreenElement ? document.exitFullscreen() : main.requestFullscreen());
view.onSettled = writeAddress;
main.onfullscreenchange = () => {
  measure();
  view.focus();
};
main.addEventListener("keydown", (event) => document.fullscreenElement && view.key(event), true);
addEventListener("resize", measure);
addEventListener("hashchange", () => {
  if (main.dataset.mode === "live") return link.ask({ address: location.hash.slice(1) });
  asked = location.hash.slice(1);
  goToAskedStep();
});

// The start

for (const part of all("[data-part]")) part.hidden = !settings.wanted.includes(part.dataset.part);
for (const part of all("[data-fits]")) part.hidden ||= settings.finished;
byId("tabs").hidden = all("#tabs label").filter((tab) => !tab.hidden).length < 2;
byId("dark").hidden = Boolean(settings.theme);
await Promise.all([addFont(bytesOf("regular"), false), addFont(bytesOf("bold"), true)]);
showWords();
setMode("loading");
setTheme(settings.theme ? settings.theme === "dark" : prefersDark.matches);
for (const part of [main, byId("preferences"), ...all("footer")]) part.hidden = false;
measure();
view.onFirstPicture = () => {
  goToAskedStep();
  new ResizeObserver(measure).observe(view.stage);
  if (isOffline && location.protocol === "file:") goOnAsFilm("failed.disk");
  else startPython(askedSettings().length ? "loading.link" : "loading");
};
useRecording();
