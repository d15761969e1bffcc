// What waits in the host, and what waits in each queue.

import { byId, element, fill, firstFew, withData } from 'viewer/elements.js';
import { presentAt } from 'viewer/history.js';
import { duration } from 'viewer/words.js';

/** @import { Run, Item, Wait } from 'viewer/run.js' */
/** @typedef {{ item: Item, wait: Wait }} Waiting */

const CARDS_SHOWN = 20;

/**
 * @param {Run} run
 * @param {number} step
 */
export function drawQueues(run, step) {
  /** @type {Record<Wait['place'], Waiting[]>} */
  const places = { host: [], tick: [], microtask: [], task: [] };
  for (const item of run.items.values()) {
    if (item.scheduled > step) break;
    const wait = (item.started ?? Infinity) > step ? item.waits.at(step) : undefined;
    if (wait) places[wait.place].push({ item, wait });
  }
  const now = run.steps[step].time;

  for (const name of /** @type {const} */ (['tick', 'microtask', 'task'])) {
    const inOrder = places[name].toSorted((one, other) => one.wait.since - other.wait.since);
    const cards = firstFew(inOrder, CARDS_SHOWN, ({ item, wait }) => {
      const waited = now - wait.time >= 5 && `waiting for ${duration(now - wait.time)}`;
      return itemCard(item, item.event.detail ?? (item.event.kind === name ? '' : item.event.kind), waited);
    });
    fill(byId(`${name}-queue`), ...cards);
  }

  const dueOf = (/** @type {Waiting} */ { wait }) => wait.due ?? Number.MAX_VALUE;
  const soonest = places.host.toSorted((one, other) => dueOf(one) - dueOf(other));
  const listeners = firstFew(presentAt(run.listeners.values(), step), CARDS_SHOWN, listenerCard);
  fill(byId('host-work'), ...firstFew(soonest, CARDS_SHOWN, (waiting) => hostCard(waiting, now)), ...listeners);
}

/**
 * @param {Item} item
 * @param {string} note
 * @param {string | false} [status]
 */
function itemCard({ event, race }, note, status) {
  const label = element('span.title', element('code', event.label), race && element('small.race', 'race'));
  const notes = Boolean(note || status) && element('span.note', element('span', note), status && element('b', status));
  const card = element(`button.card.item.${event.queue}`, label, notes);
  card.title = `${event.label}\nClick to see who scheduled it.`;
  return withData(card, { key: `item-${event.id}`, item: event.id });
}

/** @param {Item} item */
export function runningCard(item) {
  const card = itemCard(item, '');
  card.firstChild?.appendChild(element('small', `this ${item.event.queue}`));
  return card;
}

/**
 * @param {Waiting} waiting
 * @param {number} now
 */
function hostCard({ item, wait: { due, time, thread } }, now) {
  const note = `${item.event.detail ?? item.event.kind}${thread ? `, on thread ${thread}` : ''}`;
  const pending = item.event.api === 'pool' && 'needs a thread';
  const card = itemCard(item, note, due === undefined ? pending : `in ${duration(Math.max(0, due - now))}`);
  card.classList.add('held');
  if (due !== undefined) card.style.setProperty('--left', String(due > time ? (due - now) / (due - time) : 0));
  return card;
}

/** @param {Listener} listener */
function listenerCard({ id, label, event, target }) {
  const note = element('span.note', element('span', `listens for ${event} on ${target}`));
  const card = element('button.card.item.listener', element('span.title', element('code', label)), note);
  return withData(card, { key: `listener-${id}`, listener: id });
}
