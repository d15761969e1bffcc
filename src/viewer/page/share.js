// A run as the fragment of a link, which a browser never sends to the host.

const PREFIX = '#run=';

/**
 * JSON escapes lone surrogates, so the text survives UTF-8 whatever it holds.
 * @param {Job} job
 * @param {number} step
 */
export async function toFragment(job, step) {
  const packed = new Blob([JSON.stringify({ ...job, step })]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/**
 * @param {string} fragment
 * @returns {Promise<{ job: Job, step: number } | undefined>}
 */
export async function fromFragment(fragment) {
  if (!fragment.startsWith(PREFIX)) return undefined;
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
    const packed = new Blob([Uint8Array.from(atob(base64), (unit) => unit.charCodeAt(0))]).stream();
    const { step, ...job } = await new Response(packed.pipeThrough(new DecompressionStream('deflate'))).json();
    return { job, step: Math.trunc(step) || 0 };
  } catch (cause) {
    throw new Error('This link is damaged. Perhaps only a part of it was copied.', { cause });
  }
}
