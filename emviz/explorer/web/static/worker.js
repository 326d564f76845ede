// Runs session.py under Pyodide. Its first message says how to start, and each later one is a request.

const BYTES = 19e6; // about as many as the runtime and its packages have, for the progress bar

/** @param {object} message */
const tell = (message) => postMessage(JSON.stringify(message));

let loaded = 0;
let underWay = 0; // requests
/** @param {boolean} fetching */
const report = (fetching) => tell({ progress: 0.8 * Math.min(1, loaded / BYTES), fetching });
const plainFetch = fetch;

/**
 * Pyodide reports no progress, and waits for ever if its WebAssembly does not come. So its requests pass here.
 * @type {typeof fetch}
 */
globalThis.fetch = async (address, options) => {
  try {
    underWay++;
    report(true);
    const response = await plainFetch(address, { ...options, referrerPolicy: "no-referrer" });
    if (!response.ok || !response.body) throw new Error(`${response.status} for ${address}`);
    const counter = new TransformStream({
      transform(chunk, controller) {
        loaded += chunk.length;
        report(true);
        controller.enqueue(chunk);
      },
    });
    const whole = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
    const isCode = String(address).endsWith(".wasm");
    report(--underWay > 0 && !isCode); // while that is checked, no other request can be heard
    if (!isCode) return new Response(whole);
    if (!WebAssembly.validate(whole)) throw new Error(`${address} is damaged`);
    return new Response(whole, { headers: { "Content-Type": "application/wasm" } }); // which not every host knows
  } catch (error) {
    tell({ failed: String(error) });
    throw error;
  }
};

/** @param {string} address */
async function fetchModule(address) {
  const text = await (await fetch(address)).text();
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}

/**
 * @param {{runtime: string, python: Uint8Array, opening: string, checkpoint: string}} start
 * @returns {Promise<(request: string) => void>}
 */
async function load({ runtime, python, opening, checkpoint }) {
  const [loader, core] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => fetchModule(runtime + name)),
  );
  const pyodide = await loader.loadPyodide({
    indexURL: runtime,
    createPyodideModule: core.default,
    packages: ["numpy", "contourpy"],
    stdin: () => null,
  });
  globalThis.fetch = plainFetch;
  tell({ progress: 0.9 });
  pyodide.unpackArchive(python, "gztar");
  return pyodide
    .pyimport("emviz.explorer.web.worker.session")
    .start(opening, checkpoint, (/** @type {string} */ text) => postMessage(text));
}

self.onmessage = async ({ data: start }) => {
  try {
    const answer = await load(start);
    self.onmessage = ({ data: request }) => {
      try {
        answer(JSON.stringify(request));
      } catch (error) {
        console.error(error);
        const isPython = error instanceof Error && error.name === "PythonError"; // any other has ended Python
        tell({ crashed: { error: String(error).trim().split("\n").at(-1), fatal: !isPython } });
      }
      tell({ done: request.id });
    };
    tell({ ready: true });
  } catch (error) {
    tell({ failed: String(error) });
  }
};
