// The source, with the running expression marked and any problem shown under its line.

import { byId, element, fill, withData } from 'viewer/elements.js';
import { COLORS, colorsOf } from 'viewer/highlight.js';
import { partitionPoint } from 'viewer/history.js';

/** @import { Run } from 'viewer/run.js' */

/** Only this much is drawn around the mark, so that a step in a huge or minified file is as quick as any. */
const [LINES_AROUND, COLUMNS_AROUND] = [250, 600];

/** @type {WeakMap<Source, { starts: number[], colors: Uint8Array, plain: Map<number, HTMLElement> }>} */
const layouts = new WeakMap();

/** @param {Source} source */
function layoutOf(source) {
  let layout = layouts.get(source);
  if (!layout) {
    const starts = [0, ...Array.from(source.text.matchAll(/\n(?!$)/g), ({ index }) => index + 1)];
    layouts.set(source, (layout = { starts, colors: colorsOf(source), plain: new Map() }));
  }
  return layout;
}

/**
 * Counted from 0.
 * @param {Source} source
 * @param {number} offset
 */
function lineAt(source, offset) {
  const { starts } = layoutOf(source);
  return partitionPoint(starts.length, (line) => starts[line] <= offset) - 1;
}

/**
 * @param {Run} run
 * @param {Span} span
 */
export function placeOf(run, span) {
  const source = run.sources.get(span[0]);
  return source ? `${span[0] ? `${source.name}:` : 'line '}${lineAt(source, span[1]) + 1}` : '';
}

/**
 * @param {Run} run
 * @param {number} step
 * @param {Span | undefined} chosen Marked instead of the step's own span.
 */
export function drawSource(run, step, chosen) {
  const problem = run.problems.findLast((one) => one.step <= step);
  const { span: own, event, frame } = run.steps[step];
  const span = chosen ?? own ?? (event.type === 'end' ? problem?.at : undefined);
  const source = run.sources.get((span ?? frame?.event.code)?.[0] ?? 0);
  if (!source) return;
  const { starts, plain } = layoutOf(source);
  const [first, last] = span ? [span[1], Math.max(span[1], span[2] - 1)].map((at) => lineAt(source, at)) : [-1, -1];
  const problemLine = problem?.at?.[0] === source.id ? lineAt(source, problem.at[1]) : -1;

  const from = Math.max(0, first - (first % LINES_AROUND) - LINES_AROUND);
  const to = Math.min(starts.length, from + 3 * LINES_AROUND);
  const rows = [from > 0 && element('p.more', `${from} lines above`)];
  for (let line = from; line < to; line++) {
    if (line >= first && line <= last) {
      rows.push(drawLine(source, line, span));
      if (line === first) /** @type {HTMLElement} */ (rows.at(-1)).classList.add('current');
    } else {
      const row = plain.get(line) ?? drawLine(source, line);
      rows.push(row);
      plain.set(line, row);
    }
    if (line === problemLine) rows.push(element(problem?.warning ? 'p.problem.warning' : 'p.problem', problem?.text));
  }
  const view = byId('code');
  fill(view, ...rows, to < starts.length && element('p.more', `${starts.length - to} lines below`));
  view.classList.toggle('chosen', chosen !== undefined);
  byId('file-name').textContent = source.name;
  reveal(view, view.querySelector('.current'));
}

/**
 * @param {Source} source
 * @param {number} line
 * @param {Span} [span]
 */
function drawLine(source, line, span) {
  const { starts, colors } = layoutOf(source);
  const [start, end] = [starts[line], starts[line + 1] ?? source.text.length];
  const from = Math.max(start, (span?.[1] ?? 0) - COLUMNS_AROUND);
  const to = Math.min(end, from + 2 * COLUMNS_AROUND);
  /** @type {(from: number, to: number) => HTMLElement[]} */
  const pieces = (at, limit) => {
    const made = [];
    for (let next = at; at < limit; at = next) {
      while (next < limit && colors[next] === colors[at]) next++;
      made.push(element(`span.${COLORS[colors[at]]}`, source.text.slice(at, next).replace(/\r?\n$/, '')));
    }
    return made;
  };
  const indent = source.text.slice(from, to).search(/\S|$/);
  const [open, close] = [span?.[1] ?? to, span?.[2] ?? to].map((at) => Math.min(Math.max(at, from + indent), to));
  const mark = open < close && element('mark', ...pieces(open, close));
  const text = element('code', from > start && '…', ...pieces(from, open), mark, ...pieces(close, to), to < end && '…');
  return withData(element('div.line', text), { line: line + 1 });
}

/**
 * Scrolls the view alone, where `scrollIntoView` would move the whole page too.
 * @param {HTMLElement} view
 * @param {Element | null} row
 */
function reveal(view, row) {
  if (!row) return;
  const [outer, inner] = [view.getBoundingClientRect(), row.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom + inner.height > outer.bottom) {
    view.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
