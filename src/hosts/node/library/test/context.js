// The `t` that a test's function gets.
'use strict';

const { unsupported } = require('internal/natives');
const { MockTracker } = require('internal/test/mock');

class TestContext {
  #test;
  #mock;
  #assert;
  assertionCount = 0;

  constructor(test) {
    this.#test = test;
  }

  get name() { return this.#test.name; }
  get fullName() { return this.#test.fullName; }
  get filePath() { return process.argv[1]; }
  get signal() { return this.#test.signal; }
  get passed() { return this.#test.status === 'pass'; }
  get error() { return this.#test.error ?? null; }
  get mock() { return (this.#mock ??= new MockTracker()); }

  /** The functions of `node:assert`, counted for `plan`. */
  get assert() {
    const counted = (check) => (...given) => {
      this.assertionCount++;
      return check(...given);
    };
    const snapshot = () => {
      throw unsupported('t.assert.snapshot');
    };
    const checks = Object.entries(require('assert')).filter(([name]) => /^[a-z]/.test(name) && name !== 'strict');
    return (this.#assert ??= { ...Object.fromEntries(checks.map(([name, check]) => [name, counted(check)])), snapshot });
  }

  test(...given) { return this.#test.add('test', given); }
  skip(reason) { this.#test.skip = reason || true; }
  todo(reason) { this.#test.todo = reason || true; }
  plan(count) { this.#test.plan = count; }
  runOnly(isOn) { this.#test.runsOnly = isOn; }
  diagnostic(message) { this.#test.notes.push(message); }
  before(action, options) { this.#test.addHook('before', action, options); }
  after(action, options) { this.#test.addHook('after', action, options); }
  beforeEach(action, options) { this.#test.addHook('beforeEach', action, options); }
  afterEach(action, options) { this.#test.addHook('afterEach', action, options); }
  restoreMocks() { this.#mock?.reset(); }

  async waitFor(condition, { interval = 50, timeout = 1000 } = {}) {
    for (let waited = 0; ; waited += interval) {
      try {
        return await condition();
      } catch (cause) {
        if (waited + interval > timeout) throw new Error('waitFor() timed out', { cause });
      }
      await new Promise((resolve) => setTimeout(resolve, interval));
    }
  }
}

module.exports = { TestContext };
