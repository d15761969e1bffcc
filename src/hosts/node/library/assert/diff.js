// Shows how two texts differ, line by line, using Myers' algorithm for the shortest edit.
'use strict';

/** A longer run of equal lines is cut down to this many, and its last. */
const CONTEXT_LINES = 5;

/** @returns {{ mark: '+' | '-' | ' ', line: string }[]} `+` marks a line that only `actual` has */
function shortestEdit(actual, expected, areEqual) {
  // A path through both texts, which knows the shorter one that it grew from.
  const slide = (x, y, parent) => {
    const start = x;
    while (x < actual.length && y < expected.length && areEqual(actual[x], expected[y])) [x, y] = [x + 1, y + 1];
    return { x, y, shared: x - start, parent };
  };
  // For each diagonal, the path that gets furthest with as many edits as there have been rounds.
  let paths = [slide(0, 0, null)];
  let best;
  while (!(best = paths.find(({ x, y }) => x >= actual.length && y >= expected.length))) {
    paths = [...paths, undefined].map((upper, index) => {
      const lower = paths[index - 1];
      return !lower || lower.x < upper?.x ? slide(upper.x, upper.y + 1, upper) : slide(lower.x + 1, lower.y, lower);
    });
  }
  const edits = [];
  for (; best; best = best.parent) {
    let { x, y } = best;
    for (let count = 0; count < best.shared; count++) {
      const [left, right] = [actual[--x], expected[--y]];
      edits.push({ mark: ' ', line: left.endsWith(',') ? left : right });
    }
    if (!best.parent) break;
    edits.push(x > best.parent.x ? { mark: '+', line: actual[x - 1] } : { mark: '-', line: expected[y - 1] });
  }
  return edits.reverse();
}

/**
 * @param {string[]} actual
 * @param {string[]} expected
 * @param {boolean} ignoresCommas a property has no comma when it is the last, and that is no difference
 */
module.exports = function diff(actual, expected, ignoresCommas) {
  const areEqual = (left, right) => left === right || (ignoresCommas && (`${left},` === right || left === `${right},`));
  const lines = [];
  let run = [];
  let hasSkipped = false;
  for (const { mark, line } of shortestEdit(actual, expected, areEqual)) {
    if (mark === ' ') {
      run.push(`  ${line}`);
      continue;
    }
    const isLong = run.length > CONTEXT_LINES + 2;
    hasSkipped ||= isLong;
    lines.push(...(isLong ? [...run.slice(0, CONTEXT_LINES), '...', run.at(-1)] : run), `${mark} ${line}`);
    run = [];
  }
  return { text: [...lines, ...run.slice(0, CONTEXT_LINES)].join('\n').trimEnd(), hasSkipped };
};
