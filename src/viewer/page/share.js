// A run as the fragment of a link, which a browser never sends to the host.

const PREFIX = '#run=';
/** It stands outside what is packed, so that a later version may pack otherwise. Links that people keep must open. */
const VERSION = '1';
const DAMAGED = 'This link is damaged. Perhaps only a part of it was copied.';

/** @param {string} fragment */
export const isShared = (fragment) => fragment.startsWith(PREFIX);

/**
 * JSON escapes lone surrogates, so the text survives UTF-8 whatever it holds.
 * @param {Job} job
 * @param {number} step
 */
export async function toFragment(job, step) {
  const packed = new Blob([JSON.stringify({ ...job, step })]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `${PREFIX}${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/**
 * @param {string} fragment
 * @returns {Promise<{ job: Job, step: number }>}
 */
export async function fromFragment(fragment) {
  const [, version, body] = /^(\d+)\.(.*)/.exec(fragment.slice(PREFIX.length)) ?? [];
  if (!version) throw new Error(DAMAGED);
  if (version !== VERSION) {
    throw new Error(`This link is of version ${version}, and this playground reads only ${VERSION}. It needs a later one.`);
  }
  try {
    const base64 = body.replaceAll('-', '+').replaceAll('_', '/');
    const packed = new Blob([Uint8Array.from(atob(base64), (unit) => unit.charCodeAt(0))]).stream();
    const { step, ...job } = await new Response(packed.pipeThrough(new DecompressionStream('deflate'))).json();
    return { job, step: Math.trunc(step) || 0 };
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
}
