// The run as a strip of tasks. Each step has some width, and time adds more, so a task that blocks is visibly long.

import { byId } from 'viewer/elements.js';
import { partitionPoint } from 'viewer/history.js';
import { duration, plural } from 'viewer/words.js';

/** @import { Run } from 'viewer/run.js' */

/** Work that takes less than this in all, in milliseconds, is not stretched to look long. */
const NOTICEABLE = 50;

export class Timeline {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    const { steps } = run;
    const spent = steps.map(({ time }, index) => (steps[index + 1]?.time ?? time) - time);
    const sum = (/** @type {boolean} */ isBusy) =>
      Math.max(
        NOTICEABLE,
        spent.reduce((total, time, index) => total + (this.#isBusy(index) === isBusy ? time : 0), 0),
      );
    const [busy, idle] = [sum(true), sum(false)];
    const edges = [0];
    for (const [index, time] of spent.entries()) {
      edges.push(edges[index] + 1 / steps.length + (this.#isBusy(index) ? time / busy : time / idle / 4));
    }
    /** Where each step begins, from 0 to 1. */
    this.edges = edges.map((edge) => edge / edges[steps.length]);
  }

  /** @param {number} step */
  #isBusy(step) {
    const { item, event } = this.run.steps[step];
    return item !== undefined && event.type !== 'idle';
  }

  /** @param {number} fraction */
  stepAt(fraction) {
    return partitionPoint(this.edges.length, (step) => this.edges[step] <= fraction) - 1;
  }

  /** @param {number} step */
  point(step) {
    byId('timeline').style.setProperty('--at', String((this.edges[step] + this.edges[step + 1]) / 2));
  }

  draw() {
    const canvas = byId('strip', HTMLCanvasElement);
    const { width, height } = canvas.getBoundingClientRect();
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext('2d');
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const colors = Object.fromEntries(
      ['task', 'microtask', 'tick', 'error', 'faint', 'panel'].map((name) => [
        name,
        style.getPropertyValue(`--${name}`),
      ]),
    );
    Object.assign(pen, { font: `600 11px ${style.fontFamily}`, textBaseline: 'middle' });
    const { steps, items } = this.run;

    /** @type {Record<string, number>} Where each colour last ended: thousands of bars can share one pixel. */
    const reached = {};
    /** @type {(from: number, to: number, color: string, labels: () => string[], top?: number, bottom?: number) => void} */
    const bar = (from, to, color, labels, top = 0, bottom = height - 13) => {
      const [left, right] = [this.edges[from] * width, this.edges[to] * width];
      if (right - (reached[color] ?? -1) < 1) return;
      reached[color] = right;
      pen.fillStyle = colors[color];
      if (color !== 'faint') {
        pen.beginPath();
        pen.roundRect(left, top, Math.max(1, right - left - 1), bottom - top, 3);
        pen.fill();
        pen.fillStyle = colors.panel;
      }
      const label = right - left > 24 && labels().find((text) => pen.measureText(text).width < right - left - 10);
      if (label) pen.fillText(label, left + 5, (top + bottom) / 2 + 0.5);
    };

    const started = [...items.values()].filter((item) => item.started !== undefined);
    for (const item of started.toSorted((one, other) => (one.started ?? 0) - (other.started ?? 0))) {
      const { started: from = 0, finished: to = steps.length, event, outer } = item;
      const labels = () => {
        const time = steps[to - 1].time - steps[from].time;
        return time >= 5 ? [`${event.kind}, ${duration(time)}`, duration(time)] : [event.kind];
      };
      bar(from, to, event.queue, labels, outer ? 5 : 0);
    }
    for (const [index, { event }] of steps.entries()) {
      if (event.type === 'idle') {
        const time = () => duration(event.until - event.time);
        bar(index, index + 1, 'faint', () => [`idle, ${time()}`, time()]);
      } else if (event.type === 'dropped') {
        const from = partitionPoint(index, (step) => steps[step].time < event.since);
        const labels = () => [`${plural(event.count, 'frame')} dropped`, String(event.count)];
        bar(Math.min(from, index - 1), index, 'error', labels, height - 12, height);
      }
    }
  }
}
