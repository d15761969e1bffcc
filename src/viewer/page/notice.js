// The banner that tells of progress and of failure.

import { byId } from 'viewer/elements.js';

/**
 * Says that something is under way, and then what came of it.
 * @param {string} meanwhile
 * @param {() => Promise<string | void>} action
 */
export async function attempt(meanwhile, action) {
  const notice = Object.assign(byId('notice'), { textContent: meanwhile, className: '' });
  try {
    const result = (notice.textContent = (await action()) ?? '');
    setTimeout(() => notice.textContent === result && notice.replaceChildren(), 5000);
  } catch (error) {
    Object.assign(notice, { textContent: error instanceof Error ? error.message : String(error), className: 'failed' });
  }
}
