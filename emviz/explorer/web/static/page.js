// Puts the page together.

import { addFont } from "../../../painters/canvas/painter.js";
import { Link } from "../../view/link.js";
import { View } from "../../view/view.js";
import { Address } from "./address.js";
import { Connection } from "./connection.js";
import { all, byId, bytesOf, translate } from "./dom.js";
import { Editor } from "./editor.js";
import { acceptFiles, download } from "./files.js";
import { Form } from "./form.js";
import { Guide } from "./guide.js";
import { keepPoints, keptPoints } from "./keeping.js";
import { Tabs } from "./tabs.js";

/** @import { Described } from "./form.js" */

const BELOW = 100; // pixels of the window that the player and the status take
const SAVED_SIDE = 1920; // the longer one of a saved picture

const settings = JSON.parse(byId("settings").textContent);
const [main] = all("main");
const isOffline = !settings.runtime.startsWith("http");
const isSandboxed = origin === "null" && (location.protocol !== "file:" || window.top !== window);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {{words: Record<string, string>, form: Described}} */
let { words, form: described } = settings;

const link = new Link(() => {});
const view = new View(byId("picture"), link, words);
const form = new Form(link);
for (const part of all("[data-part]")) part.hidden = !settings.wanted.includes(part.dataset.part);
for (const part of all("[data-fits]")) part.hidden ||= settings.finished;
const guide = new Guide(settings.guides);
const tabs = new Tabs(guide, settings);
const address = new Address(view, tabs.first === "lab" ? settings.step : null);
const editor = new Editor(described.starter, (key) => words[key]);
const connection = new Connection(link, settings, {
  greeting(to, sameRun) {
    if (to === "film") showForm(settings.form);
    const step = sameRun && view.player.step !== settings.step ? { step: view.player.step } : {};
    return {
      room: view.room,
      dark: isDark(),
      ...step,
      ...(to === "live" ? { ...keptPoints(), ...tabs.request, ...address.take() } : { card: cardShown() }),
    };
  },
  onMode(mode, wordsKey) {
    main.dataset.mode = mode;
    editor.allow(mode === "live");
    Object.assign(byId("progress"), { hidden: mode !== "loading", value: 0 });
    byId("retry").hidden = mode !== "film" || wordsKey === "failed.disk";
    announce({ text: words[wordsKey] ?? "", problem: mode === "film" });
  },
  onBusy: (busy) => announce(busy ? { text: words.fitting, problem: false } : described.status),
  hear: {
    progress: (share) => Object.assign(byId("progress"), { value: share }),
    failed(reason) {
      console.warn(reason);
      connection.goOnAsFilm(isLinkToCome() ? "failed.link" : "failed");
    },
    crashed({ error, fatal }) {
      const text = words.crashed.replace("{error}", () => error);
      refuse(text);
      if (editor.isRunning) editor.report([["wrong", [text]]]);
      if (fatal) connection.startPython("loading.again");
    },
    words: showWords,
    form: showForm,
    keep: (text) => Object.assign(byId("points-unkept"), { hidden: keepPoints(text) }),
    findings: (findings) => editor.report(findings),
    printed: (text) => byId("printed").append(text),
    play() {
      if (!all("#findings .wrong").length) view.canvas.scrollIntoView({ block: "nearest" });
      view.act(() => view.player.toggle());
    },
    download: ({ name, text }) => save(name, new Blob([text], { type: "text/csv" })),
  },
});

/** @param {Described["status"]} status */
function announce({ text, problem }) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
  byId("status").className = problem ? "problem" : "";
}

/** @param {string} text it stands until Python has other news */
function refuse(text) {
  described = { ...described, status: { text, problem: true } };
  announce(described.status);
}

/** @param {Record<string, string>} translated */
function showWords(translated) {
  words = translated;
  translate(words);
  view.label(words);
  guide.translate(words.lang);
  tabs.label();
  document.title = all("h1")[0].textContent = settings.title || words.title;
  byId("loads").textContent = words[isOffline ? "loads.offline" : "loads.cdn"];
  byId("lang").value = words.lang;
}

/** @param {Described} now */
function showForm(now) {
  const hasMoved = now.address !== described.address;
  described = now;
  showControls();
  editor.offer(now.starter);
  main.dataset.shown = now.example ? "example" : now.isLab ? "lab" : "own";
  if (hasMoved) writeAddress();
}

/** A card has only the controls that it speaks of, and those only once they are its picture's. */
function showControls() {
  const spoken = described.guide === guide.name && tabs.isOnGuide ? guide.card.controls : [];
  form.show(described, words, tabs.isOnGuide ? spoken : null);
}

/** A student's own run is not in the address, so neither is its step. */
function writeAddress() {
  address.write(
    described.address,
    described.isLab || described.example !== null,
    tabs.isOnGuide ? guide.number : null,
  );
}

/**
 * Ask for the picture of a tab or an address. Until Python has loaded, the recording comes as near as it can.
 * @param {import("./tabs.js").Request} request
 */
function go(request) {
  link.ask({ show: undefined, address: undefined, ...request, card: cardShown() });
  if (connection.mode === "live") return;
  address.hold(request.address ?? "");
  if (view.hasPicture) address.approach();
  if (connection.mode === "loading" && view.hasPicture)
    announce({ text: words[isLinkToCome() ? "loading.link" : "loading"], problem: false });
  writeAddress();
}

function cardShown() {
  return tabs.isOnGuide ? guide.card.address : "";
}

/** Whether the address asks for a picture that the recording does not have. */
function isLinkToCome() {
  return address.asksForSettings && address.asked !== cardShown();
}

/**
 * @param {string} name
 * @param {Blob} content
 */
function save(name, content) {
  download(name, content);
  if (isSandboxed) refuse(words.sandboxed); // which may drop a download without a word
}

function isDark() {
  return document.documentElement.style.colorScheme === "dark";
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  byId("dark").ariaPressed = String(dark);
  link.ask({ dark });
}

function measure() {
  const high = (view.stage.clientWidth * 9) / 16;
  view.fit(document.fullscreenElement ? null : Math.min(high, Math.max(320, innerHeight - BELOW)));
}

editor.onRun = (/** @type {string} */ code) => link.ask({ code });
editor.onFree = (/** @type {boolean} */ isFree) => {
  for (const id of ["lab", "spoken", "lang"]) byId(id).disabled = !isFree;
  byId("tabs").disabled = editor.isRunning;
};
tabs.onPick = () => go(tabs.request);
guide.onAddress = (/** @type {string} */ text) => go({ address: text });
guide.onCard = () => {
  showControls();
  writeAddress();
};
editor.onStop = () => connection.startPython("loading.again");
acceptFiles(
  (file) => {
    tabs.select("lab");
    link.ask({ file });
  },
  (key) => refuse(words[key]),
);
byId("save").onclick = () => {
  const name = `em-step-${view.player.step}.png`;
  view.copy(SAVED_SIDE).toBlob((picture) => picture && save(name, picture));
};
byId("retry").onclick = () => connection.startPython("loading");
byId("lang").onchange = () => link.ask({ lang: byId("lang").value });
byId("dark").onclick = () => setTheme(!isDark());
prefersDark.onchange = () => settings.theme || setTheme(prefersDark.matches);
view.onPresent = () => (document.fullscreenElement ? document.exitFullscreen() : main.requestFullscreen());
view.onSettled = writeAddress;
view.onFirstPicture = () => {
  address.approach();
  new ResizeObserver(measure).observe(view.stage);
  if (isOffline && location.protocol === "file:") connection.goOnAsFilm("failed.disk");
  else connection.startPython(isLinkToCome() ? "loading.link" : "loading");
};
main.onfullscreenchange = () => {
  measure();
  view.focus();
};
view.takeKeysIn(main);
addEventListener("resize", measure);
addEventListener("hashchange", () => go(tabs.follow(location.hash.slice(1))));

address.hold(tabs.follow(location.hash.slice(1)).address ?? "");
byId("dark").hidden = Boolean(settings.theme);
await Promise.all([addFont(bytesOf("regular"), false), addFont(bytesOf("bold"), true)]);
showWords(words);
setTheme(settings.theme ? settings.theme === "dark" : prefersDark.matches);
for (const part of [main, byId("preferences"), ...all("footer")]) part.hidden = false;
measure();
connection.useRecording();
