// Closures as boxes, with arrows to the variables that they keep alive.

import { byId, element, fill, withData } from 'viewer/elements.js';
import { presentAt } from 'viewer/history.js';
import { variableRow } from 'viewer/stack.js';
import { plural, shorten } from 'viewer/words.js';

/** @import { Run, Call } from 'viewer/run.js' */

const [CLOSURES_SHOWN, CELLS_SHOWN] = [8, 8];

/**
 * @param {Run} run
 * @param {number} step
 */
export function drawHeap(run, step) {
  // Nearly every function uses another from the top level, and arrows to those would hide the ones that matter.
  const isWorthShowing = (/** @type {number} */ id) => {
    const cell = run.cells.get(id)?.values.at(step);
    return cell !== undefined && !(cell.top && /^(ƒ|class)/.test(cell.value));
  };
  const all = presentAt(run.closures.values(), step).filter(({ cells }) => cells.some(isWorthShowing));
  const running = run.steps[step].frame?.event.closure;
  const shown = all.filter(({ id }, index) => id === running || index >= all.length - CLOSURES_SHOWN);

  const used = new Set(shown.flatMap(({ cells }) => cells.filter(isWorthShowing).slice(0, CELLS_SHOWN)));
  /** @type {Map<Call | string, HTMLElement>} */
  const scopes = new Map();
  for (const id of used) {
    const { values, maker } = run.cells.get(id) ?? {};
    const cell = values?.at(step);
    if (!cell) continue;
    const state = !cell.top && maker && maker.returned <= step && element('small', 'returned');
    const title = element('div.title', element('code', cell.top ? 'top level' : cell.owner || '(anonymous)'), state);
    const scope = scopes.get(maker ?? cell.owner) ?? element('div.card.scope', title);
    scopes.set(maker ?? cell.owner, scope);
    scope.append(withData(variableRow(cell.name, cell.value, cell !== values?.at(step - 1)), { cell: id }));
  }
  const boxes = shown.map(({ id, name, code, cells }) => {
    const label = name && name !== '(anonymous)' ? name : shorten(run.code(code));
    const box = element(`div.card.closure${id === running ? '.top' : ''}`, element('code', label));
    box.title = shorten(run.code(code), 200);
    return withData(box, { cells: cells.filter((cell) => used.has(cell)).join(' ') });
  });

  const older = all.length - shown.length;
  const diagram = element('div.diagram', element('div.closures', ...boxes), element('div.scopes', ...scopes.values()));
  fill(byId('heap'), shown.length > 0 && diagram, older > 0 && element('p.more', plural(older, 'older closure')));
  byId('heap-panel').hidden = run.closures.size === 0;
  drawArrows(diagram, boxes);
}

/**
 * @param {HTMLElement} diagram
 * @param {HTMLElement[]} boxes
 */
function drawArrows(diagram, boxes) {
  const svg = (/** @type {string} */ tag) => document.createElementNS('http://www.w3.org/2000/svg', tag);
  const [arrows, origin] = [svg('svg'), diagram.getBoundingClientRect()];
  for (const box of boxes) {
    const from = box.getBoundingClientRect();
    for (const id of box.dataset.cells?.split(' ') ?? []) {
      const to = diagram.querySelector(`[data-cell="${id}"]`)?.getBoundingClientRect();
      if (!to) continue;
      const [x1, y1] = [from.right - origin.left, from.top + from.height / 2 - origin.top];
      const [x2, y2] = [to.left - origin.left - 1, to.top + to.height / 2 - origin.top];
      const [arrow, bend] = [svg('path'), (x1 + x2) / 2 - 6];
      arrow.setAttribute('d', `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2 - 8} ${y2}h8m-6 -4l6 4l-6 4`);
      arrow.classList.toggle('top', box.classList.contains('top'));
      arrows.append(arrow);
    }
  }
  diagram.append(arrows);
}
