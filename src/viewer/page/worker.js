// Runs one request in the interpreter's WebAssembly, and posts the answer as it is written.

onmessage = async (/** @type {MessageEvent<{ module: WebAssembly.Module, request: string }>} */ { data }) => {
  /** @type {(address: number, length: number) => Uint8Array} */
  const bytesAt = (address, length) => new Uint8Array(exports.memory.buffer, address >>> 0, length);
  /** @type {(address: number, length: number) => void} */
  const post = (address, length) => postMessage(bytesAt(address, length).slice());
  const instance = await WebAssembly.instantiate(data.module, { page: { post } });
  const exports = /** @type {{ memory: WebAssembly.Memory, reserve(length: number): number, answer(): number }} */ (
    instance.exports
  );
  try {
    const request = new TextEncoder().encode(data.request);
    bytesAt(exports.reserve(request.length), request.length).set(request);
    postMessage({ refusal: !exports.answer() });
  } catch (error) {
    const isOverflow = !(error instanceof WebAssembly.RuntimeError);
    postMessage({ crash: isOverflow ? "the browser's own stack overflowed" : `the interpreter stopped (${error})` });
  }
};
