// Says in words what a step does.

/** @import { Run, Item } from 'viewer/run.js' */

const QUEUES = { tick: 'tick queue', microtask: 'microtask queue', task: 'task queue' };

/** @param {number} time In milliseconds. */
export function duration(time) {
  const rounded = (/** @type {number} */ count, digits = 1) =>
    count.toLocaleString('en', { maximumFractionDigits: digits });
  if (time < 10_000) return `${rounded(time, time < 10 ? 1 : 0)} ms`;
  if (time < 60_000) return `${rounded(time / 1000)} s`;
  if (time < 7_200_000) return `${rounded(time / 60_000)} min`;
  return time < 172_800_000 ? `${rounded(time / 3_600_000)} h` : `${rounded(time / 86_400_000)} days`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} text */
export function shorten(text, limit = 60) {
  const line = text
    .slice(0, limit * 8)
    .trim()
    .replace(/\s+/g, ' ');
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** @param {{ name: string }} named */
export function nameOf({ name }) {
  return name || '(anonymous)';
}

/** @typedef {(string | { code: string })[]} Sentence */

/** @param {string} text */
const code = (text) => ({ code: shorten(text) });

/** @param {Item | undefined} item */
export function itemName(item) {
  const label = item?.event.label ?? '';
  const name = /^(?:async )?function\*? ([^\s(]+)/.exec(label)?.[1];
  return item?.event.kind === 'script' ? 'the script' : code(name ?? label);
}

/**
 * @param {Run} run
 * @param {number} index
 * @returns {Sentence}
 */
export function describe(run, index) {
  const { event, frame } = run.steps[index];
  const host = run.header.host === 'node' ? 'Node' : 'The browser';
  switch (event.type) {
    case 'step':
      return ['Next: ', code(run.code(event.at))];
    case 'push':
      if (event.resumes !== undefined) return [code(nameOf(event)), ' is back on the stack, where it left off.'];
      if (event.kind === 'script') return ['The top level of the script goes on the stack.'];
      return [code(`${nameOf(event)}(${event.args?.join(', ') ?? ''})`), ' goes on the stack.'];
    case 'pop':
      return [...describePop(event, run.steps[index - 1].frame?.event), frame ? '' : ' The stack is empty.'];
    case 'output':
      return [event.stream === 'stdout' ? 'The console shows ' : 'Standard error shows ', code(event.text)];
    case 'schedule': {
      const name = itemName(run.items.get(event.id));
      if (event.kind === 'script') return ['The script is a task like any other, and waits in the task queue.'];
      if (!event.api) return [name, ` joins the ${QUEUES[event.queue]}.`];
      return [`${host} holds `, name, ` until it is due (${event.detail ?? event.kind}).`];
    }
    case 'ready': {
      const item = run.items.get(event.id);
      const busy = frame ? ' It must wait, since the stack is busy.' : '';
      return [itemName(item), ` is due, and enters the ${QUEUES[item?.event.queue ?? 'task']}.${busy}`];
    }
    case 'cancel':
      return [itemName(run.items.get(event.id)), ' is cancelled, and will not run.'];
    case 'start': {
      const item = run.items.get(event.id);
      return ['The loop takes ', itemName(item), ` from the ${QUEUES[item?.event.queue ?? 'task']}.`];
    }
    case 'idle':
      return [`Nothing can run, so the loop sleeps for ${duration(event.until - event.time)}.`];
    case 'listen':
      return [code(event.label), ' now listens for ', code(event.event), ' on ', code(event.target)];
    case 'dropped':
      return [
        `The page was busy for ${duration(event.time - event.since)}, and dropped ${plural(event.count, 'frame')}.`,
      ];
    case 'fold':
    case 'problem':
      return [event.text];
    case 'unfold':
      return [`Folded: ${describeFold(event)}.`];
    case 'end':
      if (event.ending !== 'ok') return [`${ENDINGS[event.ending]}: ${event.message}`];
      return [`The program has ended${event.exit ? `, with exit code ${event.exit}` : ''}.`];
    default:
      return [];
  }
}

const ENDINGS = { error: 'The run ended with an error', stuck: 'The run is stuck', limit: 'A limit stopped the run' };

/**
 * @param {Extract<TraceEvent, { type: 'pop' }>} event
 * @param {Pushed | undefined} pushed
 * @returns {Sentence}
 */
function describePop(event, pushed) {
  const isScript = pushed?.kind === 'script' && pushed.name === event.name;
  const name = isScript ? 'The script' : code(nameOf(event));
  if (event.suspends !== undefined) return [name, ' is suspended. It leaves the stack, and keeps its variables.'];
  if (event.error !== undefined) return [name, ' throws ', code(event.error), '.'];
  if (isScript) return ['The script has run to its end.'];
  return event.value === undefined ? [name, ' returns.'] : [name, ' returns ', code(event.value), '.'];
}

/** @param {{ steps: number, calls: number, rounds: number }} hidden */
function describeFold({ steps, calls, rounds }) {
  const counts = Object.entries({ round: rounds, call: calls, statement: steps }).filter(([, count]) => count > 0);
  return counts.map(([noun, count]) => plural(count, noun)).join(', ') || 'nothing';
}
