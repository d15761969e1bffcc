// Prints results as Node's `spec` reporter does, but with no durations, so that only a real change changes the output.
'use strict';

const { inspect } = require('internal/natives');

const write = process.stdout.write.bind(process.stdout);
const print = (depth, text) => write(`${text.replace(/^(?=.)/gm, '  '.repeat(depth))}\n`);
const describe = (error) => (error instanceof Error ? `${error}`.trimEnd() : inspect(error));

function printHeading(test) {
  if (!test.parent || test.hasHeading) return;
  test.hasHeading = true;
  print(test.depth, `▶ ${test.name}`);
}

function printResult({ name, depth, status, skip, todo, notes }) {
  const remark = (given, word) => (given ? ` # ${given === true ? word : given}` : '');
  const sign = status === 'pass' ? (skip ? '﹣' : '✔') : todo ? '⚠' : '✖';
  print(depth, `${sign} ${name}${remark(skip, 'SKIP') || remark(todo, 'TODO')}`);
  for (const note of notes) print(depth, `ℹ ${note}`);
}

function printSummary(root, failures) {
  const counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  for (const { kind, status, skip, todo } of root.descendants()) {
    counts[`${kind}s`]++;
    if (kind === 'test') counts[skip ? 'skipped' : todo ? 'todo' : status]++;
  }
  for (const [name, count] of Object.entries(counts)) print(0, `ℹ ${name} ${count}`);
  if (failures.length > 0) print(0, '\n✖ failing tests:');
  for (const { fullName, error } of failures) {
    print(0, `\n✖ ${fullName}`);
    print(1, describe(error));
    // Node's own frames are named `node:...`.
    const place = /^ +(at (?!.*\bnode:).*:\d+:\d+\)?)$/m.exec(error?.stack ?? '')?.[1];
    if (place) print(2, place.replace(/(file:\/\/)?\/.*\//, ''));
  }
}

module.exports = { printHeading, printResult, printSummary, headline: (error) => describe(error).split('\n')[0] };
