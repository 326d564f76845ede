// Reads what Python has embedded in a page.

/** @param {string} base64 */
export function bytesFrom(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return bytes;
}

/** @param {string} base64 of text that is packed by gzip */
export function textFrom(base64) {
  return new Response(
    new Blob([bytesFrom(base64)]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).text();
}
