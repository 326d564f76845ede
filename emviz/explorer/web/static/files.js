// Files that a student brings to the page, and takes from it.

import { byId } from "./dom.js";

const MOST_BYTES = 10e6;

/**
 * Take the files that are chosen or dropped.
 * @param {(file: {name: string, content: string}) => void} open with its content in base 64
 * @param {(key: string) => void} refuse
 */
export function acceptFiles(open, refuse) {
  /** @param {File | undefined} file */
  function read(file) {
    if (!file || byId("open").matches(":disabled") || byId("open").closest("[hidden]")) return;
    if (file.size > MOST_BYTES) return refuse("file.large");
    const reader = new FileReader();
    reader.onload = () => open({ name: file.name, content: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () => refuse("file.kind"); // a folder
    reader.readAsDataURL(file);
  }
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = () => {
    read(byId("file").files[0]);
    byId("file").value = ""; // so that the same file can be chosen again, once it is mended
  };
  for (const kind of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or else the browser would leave the page for the file
      if (kind === "drop") read(event.dataTransfer.files[0]);
    });
  }
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name }).click();
}
