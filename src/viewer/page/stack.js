// The call stack, and the calls that have left it for a while.

import { byId, element, fill, firstFew, withData } from 'viewer/elements.js';
import { presentAt } from 'viewer/history.js';
import { runningCard } from 'viewer/queues.js';
import { nameOf, plural, shorten } from 'viewer/words.js';

/** @import { Run, Frame } from 'viewer/run.js' */

const [TOP_FRAMES, BOTTOM_FRAMES] = [6, 2];

/**
 * Each item lies under the frames that it has called.
 * @param {Run} run
 * @param {number} step
 */
export function drawStack(run, step) {
  let { frame, item } = run.steps[step];
  const cards = [];
  while (frame || item) {
    const frames = [];
    for (; frame && (frame.item === item || !item); frame = frame.caller) frames.push(frame);
    const folded = frames.length - TOP_FRAMES - BOTTOM_FRAMES;
    if (folded > 1) {
      cards.push(...frames.splice(0, TOP_FRAMES).map((one) => frameCard(run, step, one)));
      cards.push(element('p.more', plural(frames.splice(0, folded).length, 'more frame')));
    }
    cards.push(...frames.map((one) => frameCard(run, step, one)));
    if (item) cards.push(runningCard(item));
    item = item?.outer;
  }
  const fold = run.fold.at(step);
  fill(byId('stack'), fold && element('p.more', fold.text), ...cards);
}

/**
 * @param {Run} run
 * @param {number} step
 */
export function drawSuspended(run, step) {
  const cards = firstFew(presentAt(run.suspended.values(), step), 10, ({ event, frame }) => {
    const verb = event.kind === 'await' ? 'awaits ' : 'yielded ';
    const card = frameCard(run, step, frame);
    card.append(element('p.note', verb, element('code', shorten(event.waits))));
    card.classList.add('suspended');
    return card;
  });
  fill(byId('suspended'), ...cards);
  byId('suspended-panel').hidden = run.suspended.size === 0;
}

/**
 * @param {Run} run
 * @param {number} step
 * @param {Frame} frame
 */
function frameCard(run, step, frame) {
  const { kind, args } = frame.event;
  const variables = firstFew(presentAt(frame.variables.values(), step), 12, (variable) => {
    /** @type {(one: Variable | undefined, at: number) => string | undefined} */
    const valueAt = (one, at) => run.cells.get(one?.cell ?? -1)?.values.at(at)?.value ?? one?.value;
    const value = valueAt(variable, step);
    const isFresh = value !== valueAt(frame.variables.get(variable.name)?.at(step - 1), step - 1);
    return variableRow(variable.name, value ?? '', isFresh);
  });
  const name = element('code', element('b', nameOf(frame.event)), kind === 'native' && `(${args?.join(', ') ?? ''})`);
  const title = element('div.title', name, kind !== 'function' && element('small', kind));
  const isTop = frame === run.steps[step].frame;
  const card = element(`div.card.frame.${kind}${isTop ? '.top' : ''}`, title, element('div.variables', ...variables));
  return withData(card, { key: frame.call.key });
}

/**
 * @param {string} name
 * @param {string} value
 * @param {boolean} isFresh
 */
export function variableRow(name, value, isFresh) {
  const row = element(isFresh ? 'code.variable.fresh' : 'code.variable', element('var', name), ' ', value);
  row.title = value;
  return row;
}
