// What the program has printed so far. Each piece leads back to the step that printed it.

import { byId, element, fill, withData } from 'viewer/elements.js';
import { partitionPoint } from 'viewer/history.js';

/** @import { Run } from 'viewer/run.js' */

const [PIECES_SHOWN, UNITS_SHOWN] = [200, 5000];

/**
 * @param {Run} run
 * @param {number} step
 */
export function drawConsole({ lines }, step) {
  const count = partitionPoint(lines.length, (index) => lines[index].step <= step);
  const hidden = Math.max(0, count - PIECES_SHOWN);
  const pieces = lines.slice(hidden, count).map(({ text, stream, step: printed }) => {
    const shown = text.length > UNITS_SHOWN ? `${text.slice(0, UNITS_SHOWN)}…\n` : text;
    const piece = element(`a.${stream}${printed === step ? '.fresh' : ''}`, shown);
    Object.assign(piece, { tabIndex: 0, role: 'button', title: `Go to step ${printed + 1}` });
    return withData(piece, { step: printed });
  });
  const view = byId('output');
  fill(view, hidden > 0 && element('p.more', `${hidden.toLocaleString('en')} earlier`), ...pieces);
  view.scrollTop = view.scrollHeight;
}
