// Lies over the picture and reports the pointer, in fractions of the picture. Python does the geometry.
/** @param {{model: any, el: HTMLElement}} widget */
function render({ model, el }) {
  el.style.cssText +=
    "position: relative; margin: 0; overflow: hidden; cursor: crosshair; touch-action: none";
  el.classList.add("emviz-pointer");
  const [brush, ring] = [0, 1].map(() => el.appendChild(document.createElement("div")));

  /** @param {HTMLElement} circle @param {number[]} at @param {number} radius */
  function place(circle, at, radius) {
    circle.style.cssText =
      !at.length || !radius
        ? "display: none"
        : `position: absolute; left: ${100 * at[0]}%; top: ${100 * at[1]}%; width: ${200 * radius}%; aspect-ratio: 1;
       transform: translate(-50%, -50%); border: 2px solid #1F2430; box-shadow: 0 0 0 1px white;
       border-radius: 50%; box-sizing: border-box; pointer-events: none`;
  }

  // Events wait here while the kernel is busy, and then go together, so that no backlog builds up.
  /** @type {(string | number)[][]} */
  let waiting = [];
  /** @type {number | null} */
  let sentAt = null;
  let pressed = false;
  function flush() {
    if (!waiting.length || (sentAt !== null && performance.now() - sentAt < 5000)) return;
    model.send({ events: waiting });
    [waiting, sentAt] = [[], performance.now()];
  }
  model.on("msg:custom", () => {
    sentAt = null;
    flush();
  });

  /** @param {string} kind @param {PointerEvent} event */
  function report(kind, event) {
    const box = el.getBoundingClientRect();
    const at = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    place(brush, at, model.get("brush"));
    if (!pressed) return;
    waiting.push([kind, ...at]);
    flush();
  }
  el.onpointerdown = (event) => {
    pressed = event.button === 0;
    if (pressed) el.setPointerCapture(event.pointerId);
    report("down", event);
  };
  el.onpointermove = (event) => report("move", event);
  el.onpointerup = el.onpointercancel = (event) => {
    report("up", event);
    pressed = false;
  };
  el.onpointerleave = () => place(brush, [], 0);

  const showRing = () => place(ring, model.get("ring"), 0.012);
  model.on("change:ring", showRing);
  showRing();
}

export default { render };
