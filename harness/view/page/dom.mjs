// DOM helpers. A transcript's text is inserted only as text: the Content-Security-Policy rejects markup.

/** @param {string} id */
export function getElement(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function getField(id) {
  return /** @type {HTMLInputElement} */ (getElement(id));
}

/** @param {string} id */
export function getCanvas(id) {
  return /** @type {HTMLCanvasElement} */ (getElement(id));
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (getElement(id).textContent !== text) getElement(id).textContent = text;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {(string | Node)[]} children
 */
export function createElement(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/**
 * Calls `onMove` for a press and for each move until the release, with the pointer's displacement in pixels.
 * @param {HTMLElement} target
 * @param {(event: PointerEvent, dx: number, dy: number) => void} onMove
 */
export function addDragListener(target, onMove) {
  /** @type {PointerEvent | undefined} */
  let previousEvent;
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    target.setPointerCapture(event.pointerId);
    previousEvent = event;
    onMove(event, 0, 0);
  });
  target.addEventListener("pointermove", (event) => {
    if (!previousEvent || !event.isPrimary) return;
    onMove(event, event.clientX - previousEvent.clientX, event.clientY - previousEvent.clientY);
    previousEvent = event;
  });
  target.addEventListener("lostpointercapture", () => (previousEvent = undefined));
}

/**
 * @param {HTMLElement} target
 * @param {(factor: number, event: WheelEvent) => void} zoom
 */
export function addWheelListener(target, zoom) {
  target.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      zoom(Math.exp(-event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.002 : 0.05)), event);
    },
    { passive: false },
  );
}
