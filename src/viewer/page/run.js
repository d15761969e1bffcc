// Reads a trace into a run. Everything records the steps at which it changed, so going to a step replays nothing,
// and going back costs the same as going forward.

import { History } from 'viewer/history.js';

/**
 * @typedef {{ place: 'host' | QueueName, since: number, time: number, due?: number, thread?: number }} Wait
 * @typedef {object} Item A task, tick or microtask.
 * @property {Scheduled} event
 * @property {number} scheduled
 * @property {number} [started]
 * @property {number} [finished]
 * @property {string} [why]
 * @property {Race} [race]
 * @property {Item} [outer] The item inside which it ran.
 * @property {History<Wait>} waits
 *
 * @typedef {{ key: string, returned: number }} Call It lasts through suspensions, each of which ends a frame.
 * @typedef {object} Frame
 * @property {Pushed} event
 * @property {Call} call
 * @property {Frame | undefined} caller
 * @property {number} depth
 * @property {Item | undefined} item
 * @property {Map<string, History<Variable>>} variables
 * @property {Span} [place] Its latest statement, while the trace is being read.
 *
 * @typedef {object} Step
 * @property {TraceEvent} event
 * @property {number} time
 * @property {Frame | undefined} frame The top of the stack.
 * @property {Item | undefined} item
 * @property {Span | undefined} span
 *
 * @typedef {{ event: Suspension, frame: Frame }} Suspended
 * @typedef {{ values: History<CellSeen>, maker: Call | undefined }} Cell
 * @typedef {{ step: number, stream: string, text: string }} Line
 */

const VERSION = 1;
const DAMAGED = 'This recording is damaged. Perhaps only a part of it was saved.';
const SPINS_SHOWN = 3;

export class Run {
  /** @type {Step[]} */ steps = [];
  /** @type {Map<number, Source>} */ sources = new Map();
  /** @type {Map<number, Item>} */ items = new Map();
  /** @type {Map<number, History<Listener>>} */ listeners = new Map();
  /** @type {Map<number, History<Suspended>>} */ suspended = new Map();
  /** @type {Map<number, History<ClosureMade>>} */ closures = new Map();
  /** @type {Map<number, Cell>} */ cells = new Map();
  /** @type {Line[]} */ lines = [];
  /** @type {(Problem & { step: number })[]} */ problems = [];
  /** @type {History<string>} */ phase = new History();
  /** @type {History<Fold>} */ fold = new History();
  /** @type {History<{ root: DomElement, cut: boolean }>} */ dom = new History();

  /** @type {Frame | undefined} */ #frame;
  /** @type {Item | undefined} */ #item;
  #spins = 0;

  /** @param {string} trace JSON lines. */
  constructor(trace) {
    const lines = trace.split('\n');
    /** @type {Header} */
    this.header = parse(lines[0]);
    if (this.header.version !== VERSION) {
      throw new Error(`This trace is of version ${this.header.version}, and this viewer reads only ${VERSION}.`);
    }
    for (let index = 1; index < lines.length; index++) {
      if (lines[index]) this.#read(parse(lines[index]));
    }
    if (this.steps.at(-1)?.event.type !== 'end') throw new Error(DAMAGED);
  }

  /** @param {Span | undefined} span */
  code(span) {
    return span ? (this.sources.get(span[0])?.text.slice(span[1], span[2]) ?? '') : '';
  }

  /**
   * An event that is no step of its own shows at the next one.
   * @param {TraceEvent} event
   */
  #read(event) {
    const step = this.steps.length;
    this.#watchForSpin(event);
    switch (event.type) {
      case 'source':
        return void this.sources.set(event.id, event);
      case 'output':
        this.lines.push({ step, stream: event.stream, text: event.text });
        return this.#addStep(event, this.steps[step - 1]?.span);
      case 'problem':
        this.problems.push({ ...event, step });
        return this.#addStep(event, event.at);
      case 'end':
        [this.#frame, this.#item] = [undefined, undefined];
        this.phase.set(step, undefined);
        return this.#addStep(event);
      case 'schedule':
      case 'delay':
      case 'ready':
      case 'cancel':
      case 'start':
      case 'finish':
        return this.#moveItem(step, event);
      case 'phase':
        return void this.phase.set(step, event.name);
      case 'idle':
      case 'dropped':
        return this.#addStep(event);
      case 'listen':
        this.listeners.set(event.id, new History().set(step, event));
        return this.#addStep(event, event.at);
      case 'unlisten':
        return void this.listeners.get(event.id)?.set(step, undefined);
      case 'push':
        return this.#push(step, event);
      case 'pop':
        return this.#pop(step, event);
      case 'step':
        if (this.#frame) this.#frame.place = event.at;
        return this.#addStep(event, event.at);
      case 'vars':
        return this.#setVariables(step, event);
      case 'suspend':
        if (this.#frame) historyOf(this.suspended, event.id).set(step, { event, frame: this.#frame });
        return;
      case 'cell':
        return this.#setCell(step, event);
      case 'closure':
        return void this.closures.set(event.id, new History().set(step, event));
      case 'free':
        for (const id of event.closures) this.closures.get(id)?.set(step, undefined);
        for (const id of event.calls) this.suspended.get(id)?.set(step, undefined);
        return;
      case 'dom':
        return void this.dom.set(this.dom.at(step) ? step : 0, event);
      case 'fold':
        this.fold.set(step, event);
        return this.#addStep(event, event.at ?? this.#frame?.place);
      case 'unfold':
        this.#addStep(event, this.fold.at(step)?.at ?? this.#frame?.place);
        return void this.fold.set(step, undefined);
    }
  }

  /**
   * Counts the rounds of a loop in which nothing changes, such as one that waits for the clock.
   * @param {TraceEvent} event
   */
  #watchForSpin(event) {
    const isNative = (event.type === 'push' ? event : this.#frame?.event)?.kind === 'native';
    if (event.type === 'step') this.#spins = event.at[1] === this.#frame?.place?.[1] ? this.#spins + 1 : 0;
    else if (!(isNative && (event.type === 'push' || event.type === 'pop'))) this.#spins = 0;
  }

  /**
   * @param {TraceEvent} event
   * @param {Span} [span]
   */
  #addStep(event, span) {
    if (this.#spins >= SPINS_SHOWN) return;
    this.steps.push({ event, time: event.time, frame: this.#frame, item: this.#item, span });
  }

  /**
   * @param {number} step
   * @param {Extract<TraceEvent, { type: 'schedule' | 'delay' | 'ready' | 'cancel' | 'start' | 'finish' }>} event
   */
  #moveItem(step, event) {
    if (event.type === 'schedule') this.items.set(event.id, { event, scheduled: step, waits: new History() });
    const item = this.items.get(event.id);
    if (!item) return;
    const [since, time] = [step, event.time];
    switch (event.type) {
      case 'schedule':
        item.waits.set(step, { place: event.api ? 'host' : event.queue, since, time, due: event.due });
        // What the user is going to do is no deed of the program's.
        return event.api === 'user' ? undefined : this.#addStep(event, event.at);
      case 'delay':
        return void item.waits.set(step, { place: 'host', since, time, due: event.due, thread: event.thread });
      case 'ready':
        item.waits.set(step, { place: item.event.queue, since, time });
        return this.#addStep(event, this.#frame && this.steps[step - 1].span);
      case 'cancel':
        item.waits.set(step, undefined);
        return this.#addStep(event, this.#frame?.event.call);
      case 'start':
        item.waits.set(step, undefined);
        Object.assign(item, { started: step, why: event.why, race: event.race, outer: this.#item });
        this.#item = item;
        return this.#addStep(event, item.event.kind === 'script' ? undefined : item.event.code);
      case 'finish':
        item.finished = step;
        this.#item = item.outer;
    }
  }

  /**
   * @param {number} step
   * @param {Extract<TraceEvent, { type: 'push' }>} event
   */
  #push(step, event) {
    const history = this.suspended.get(event.resumes ?? -1);
    const resumed = history?.at(step);
    history?.set(step, undefined);
    const call = resumed?.frame.call ?? { key: `call-${step}`, returned: Infinity };
    const caller = this.#frame;
    this.#frame = { event, call, caller, depth: (caller?.depth ?? 0) + 1, item: this.#item, variables: new Map() };
    this.#addStep(event, resumed?.event.at ?? event.call ?? (event.kind === 'script' ? undefined : event.code));
  }

  /**
   * @param {number} step
   * @param {Extract<TraceEvent, { type: 'pop' }>} event
   */
  #pop(step, event) {
    const frame = this.#frame;
    if (!frame) return;
    this.#frame = frame.caller;
    if (event.suspends !== undefined)
      return this.#addStep(event, this.suspended.get(event.suspends)?.at(step)?.event.at);
    frame.call.returned = step;
    // The return of a built-in teaches nothing, and would add a step to every `console.log`.
    if (frame.event.kind === 'native' && frame.caller && event.error === undefined) return;
    this.#addStep(event, event.error === undefined ? frame.event.call : (frame.place ?? frame.event.call));
  }

  /**
   * @param {number} next
   * @param {Extract<TraceEvent, { type: 'vars' }>} event
   */
  #setVariables(next, event) {
    const [frame, last] = [this.#frame, this.steps[next - 1]];
    if (!frame) return;
    // A frame arrives with its arguments.
    const step = last.event === frame.event ? next - 1 : next;
    for (const name of event.drop) frame.variables.get(name)?.set(step, undefined);
    for (const variable of event.set) historyOf(frame.variables, variable.name).set(step, variable);
  }

  /**
   * @param {number} step
   * @param {CellSeen} event
   */
  #setCell(step, event) {
    let cell = this.cells.get(event.id);
    if (!cell) {
      let maker = this.#frame;
      while (maker && (event.top ? maker.event.kind !== 'script' : maker.event.name !== event.owner)) {
        maker = maker.caller;
      }
      this.cells.set(event.id, (cell = { values: new History(), maker: maker?.call }));
    }
    cell.values.set(step, event);
  }
}

/** @param {string} line */
function parse(line) {
  try {
    return JSON.parse(line);
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
}

/**
 * @template K, T
 * @param {Map<K, History<T>>} histories
 * @param {K} key
 */
function historyOf(histories, key) {
  const history = histories.get(key) ?? new History();
  histories.set(key, history);
  return history;
}
