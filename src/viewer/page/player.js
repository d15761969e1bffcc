// Shows one step of a run, and moves between steps.

import { drawConsole } from 'viewer/console.js';
import { drawDocument } from 'viewer/document.js';
import { byId, element, fill, withData } from 'viewer/elements.js';
import { drawHeap } from 'viewer/heap.js';
import { withMotion } from 'viewer/motion.js';
import { drawQueues } from 'viewer/queues.js';
import { drawSource, placeOf } from 'viewer/source.js';
import { drawStack, drawSuspended } from 'viewer/stack.js';
import { Timeline } from 'viewer/timeline.js';
import { describe, duration, itemName } from 'viewer/words.js';

/** @import { Run } from 'viewer/run.js' */
/** @import { Sentence } from 'viewer/words.js' */

const STEP_TIME = 900;
const PHASES = { node: ['timers', 'poll', 'check', 'close'], browser: ['task', 'render', 'idle'] };

/** @param {Sentence} sentence */
const typeset = (sentence) => sentence.map((part) => (typeof part === 'string' ? part : element('code', part.code)));

export class Player {
  step = 0;
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {Run} run
   * @param {boolean} canClick Whether the program can be run again, with a click added.
   */
  constructor(run, canClick) {
    this.run = run;
    this.canClick = canClick;
    this.last = run.steps.length - 1;
    this.timeline = new Timeline(run);
    const isNode = run.header.host === 'node';
    byId('host', HTMLSelectElement).value = run.header.host;
    byId('host-title').textContent = isNode ? 'libuv' : 'Web APIs';
    byId('tick-panel').hidden = !isNode;
    byId('scrubber', HTMLInputElement).max = String(this.last + 1);
    this.timeline.draw();
  }

  /** @param {number} step */
  seek(step) {
    this.pause();
    this.#show(step);
  }

  /** @param {1 | -1} direction To the start of the next or the previous task, tick or microtask. */
  skip(direction) {
    let step = this.step + direction;
    while (this.run.steps[step] && this.run.steps[step].event.type !== 'start') step += direction;
    this.seek(step);
  }

  /** To the next step that is not inside a call made from this frame. */
  stepOver() {
    const depthAt = (/** @type {number} */ step) => this.run.steps[step].frame?.depth ?? 0;
    let step = this.step + 1;
    while (step < this.last && depthAt(step) > Math.max(1, depthAt(this.step))) step++;
    this.seek(step);
  }

  toggle() {
    if (this.#timer !== undefined) return this.pause();
    const advance = (/** @type {number} */ step) => {
      this.#show(step);
      this.#timer = setTimeout(() => advance(this.step + 1), this.#stepTime());
      if (this.step === this.last) this.pause();
    };
    byId('play').textContent = 'Pause';
    advance(this.step === this.last ? 0 : this.step + 1);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    byId('play').textContent = 'Play';
  }

  #stepTime() {
    return STEP_TIME / Number(byId('speed', HTMLSelectElement).value);
  }

  /** @param {number} wanted */
  #show(wanted) {
    const step = Math.max(0, Math.min(wanted, this.last));
    const isNear = Math.abs(step - this.step) === 1;
    this.step = step;
    withMotion(() => this.draw(), isNear ? this.#stepTime() / 2 : 0);
  }

  draw() {
    const { run, step } = this;
    this.#drawPosition();
    this.#drawSentences();
    drawStack(run, step);
    drawSuspended(run, step);
    drawQueues(run, step);
    drawDocument(run, step, this.canClick);
    drawHeap(run, step);
    drawSource(run, step, undefined);
    drawConsole(run, step);
  }

  #drawPosition() {
    const { run, step, last } = this;
    const position = `Step ${(step + 1).toLocaleString('en')} of ${(last + 1).toLocaleString('en')}`;
    byId('position').textContent = position;
    Object.assign(byId('scrubber'), { value: step + 1, ariaValueText: position });
    byId('clock').textContent = duration(run.steps[step].time);
    const phases = PHASES[run.header.host].map((name) =>
      Object.assign(element('li', name), { ariaCurrent: name === run.phase.at(step) ? 'step' : null }),
    );
    fill(byId('phases'), ...phases);
    for (const id of ['first', 'back']) byId(id, HTMLButtonElement).disabled = step === 0;
    for (const id of ['forward', 'next-task', 'last']) byId(id, HTMLButtonElement).disabled = step === last;
    this.timeline.point(step);
  }

  #drawSentences() {
    const { item, event } = this.run.steps[this.step];
    fill(byId('what'), ...typeset(describe(this.run, this.step)));
    byId('what').classList.toggle(
      'failed',
      event.type === 'problem' || (event.type === 'end' && event.ending !== 'ok'),
    );
    const race = item?.race && element('span', ' ', element('small.race', 'race'), ' ', item.race.text);
    const question = event.type === 'start' ? 'Why now: ' : `Why this ${item?.event.queue} began: `;
    fill(byId('why'), item?.why && element('b', question), item?.why, race);
  }

  /**
   * Shows who scheduled an item.
   * @param {number} id
   */
  explainItem(id) {
    const item = this.run.items.get(id);
    if (!item) return;
    const parent = this.run.items.get(item.event.by ?? -1);
    const when = ` at ${duration(this.run.steps[item.scheduled].time)}`;
    const sentence = [parent ? 'Scheduled by ' : 'Scheduled by the host', parent ? itemName(parent) : '', when];
    this.#explain(sentence, item.event.at, item.scheduled);
  }

  /** @param {number} id */
  explainListener(id) {
    const step = this.run.steps.findIndex(({ event }) => event.type === 'listen' && event.id === id);
    const { item, span, time } = this.run.steps[step];
    this.#explain(['Added by ', itemName(item), ` at ${duration(time)}`], span, step);
  }

  /**
   * @param {Sentence} sentence
   * @param {Span | undefined} span
   * @param {number} step
   */
  #explain(sentence, span, step) {
    this.pause();
    const link = withData(element('button.link', `Go to step ${step + 1}`), { step });
    fill(byId('why'), ...typeset(sentence), span && `, ${placeOf(this.run, span)}`, '. ', link);
    drawSource(this.run, this.step, span);
  }
}
