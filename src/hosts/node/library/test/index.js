// `node:test`: declares tests, and ends the run when nothing is left to do.
'use strict';

const { noteFailure } = require('internal/natives');
const { Test, running, declaringSuite } = require('internal/test/runner');
const { MockTracker } = require('internal/test/mock');
const { printSummary, headline } = require('internal/test/report');

const root = new Test(null, 'root', []);
const parent = () => declaringSuite() ?? [...running].at(-1) ?? root;

function declarer(kind) {
  const declare = (extra) => (...given) => parent().add(kind, given, extra);
  return Object.assign(declare({}), {
    skip: declare({ skip: true }),
    todo: declare({ todo: true }),
    only: declare({ only: true }),
  });
}

const hook = (name) => (action, options) => parent().addHook(name, action, options);

/** An error that nothing catches fails the test that is running. */
function blame(error) {
  const test = [...running].at(-1);
  if (test) test.interrupt(error);
  else root.fail(error);
}

let isClosing = false;

/** The loop is empty, so a test that is still running can never end. */
function onIdle() {
  if (running.size > 0) {
    const reason = new Error('Promise resolution is still pending but the event loop has already resolved');
    [...running].at(-1).interrupt(reason, 'cancelled');
  } else if (!isClosing) {
    isClosing = true;
    root.runHooks('after', root).catch((error) => root.fail(error));
  } else {
    process.off('beforeExit', onIdle);
    return conclude();
  }
  setImmediate(() => {});
}

function conclude() {
  const failures = [...root.descendants(), root].filter((test) => test.isAtFault);
  printSummary(root, failures);
  if (failures.length === 0) return;
  noteFailure(failures.map((test) => `test "${test.fullName}" failed: ${headline(test.error)}`).join('; '));
  process.exitCode = 1;
}

process.on('uncaughtException', blame).on('unhandledRejection', blame).on('beforeExit', onIdle);

const test = declarer('test');
const suite = declarer('suite');
module.exports = Object.assign(test, {
  test,
  it: test,
  suite,
  describe: suite,
  before: hook('before'),
  after: hook('after'),
  beforeEach: hook('beforeEach'),
  afterEach: hook('afterEach'),
  mock: new MockTracker(),
});
