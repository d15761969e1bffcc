// The two ways to run an edited program: on the server of `loopscope view`, or as WebAssembly in a worker.

/**
 * Answers one of the requests of `src/viewer/editor.rs`.
 * @typedef {(request: 'setup' | 'trace' | 'explore', job?: Job) => Promise<string>} Runner
 */

const PATIENCE = 30_000;

/**
 * Half of a surrogate pair has no UTF-8, and is replaced as it would be in a saved file.
 * @param {string} request
 * @param {Job} [job]
 */
function encode(request, job) {
  return JSON.stringify({ ...job, request }, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value));
}

/** @type {Runner} */
export async function askServer(request, job) {
  const body = encode(request, job);
  const response = await fetch(location.pathname + location.search, { method: 'POST', body }).catch(() => {
    throw new Error('The server does not answer. Is `loopscope view` still running?');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compileInterpreter() {
  const response = await fetch('loopscope.wasm').catch(() => undefined);
  if (!response?.ok) throw new Error('Cannot load loopscope.wasm. The playground must be served over HTTP.');
  // Not `compileStreaming`, which needs a media type that some static hosts do not know.
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * Each request has a worker of its own, so that a trap or a run that is cut off leaves nothing behind.
 * @type {Runner}
 */
export async function askWorker(request, job) {
  const module = await (compiled ??= compileInterpreter());
  const [worker, decoder] = [new Worker('worker.js'), new TextDecoder()];
  let answer = '';
  /** @type {{ refusal?: boolean, crash?: string }} */
  const { refusal, crash } = await new Promise((resolve) => {
    setTimeout(resolve, PATIENCE, { crash: `the playground stops a run after ${PATIENCE / 1000} s` });
    worker.onerror = () => resolve({ crash: 'the worker failed' });
    worker.onmessage = ({ data }) => {
      if (data instanceof Uint8Array) answer += decoder.decode(data, { stream: true });
      else resolve(data);
    };
    worker.postMessage({ module, request: encode(request, job) });
  });
  worker.terminate();
  if (refusal) throw new Error(answer);
  if (crash === undefined) return answer;
  const whole = answer.split('\n').slice(0, -1);
  if (request !== 'trace' || whole.length < 2) throw new Error(`The run was cut off: ${crash}.`);
  const end = { type: 'end', time: JSON.parse(whole[whole.length - 1]).time, ending: 'limit', exit: 3, message: crash };
  return [...whole, JSON.stringify(end)].join('\n');
}
