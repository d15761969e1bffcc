// One test or suite: its hooks, its body and its children, in Node's order.
'use strict';

const { checkType } = require('internal/errors');
const { TestContext } = require('internal/test/context');
const { printHeading, printResult } = require('internal/test/report');

/** The tests that have started and not ended, innermost last. */
const running = new Set();
const declaring = [];

/** Each of the three may be left out. */
function readArguments(given) {
  const body = given.find((item) => typeof item === 'function');
  const options = given.find((item) => typeof item === 'object' && item !== null) ?? {};
  const name = typeof given[0] === 'string' ? given[0] : (options.name ?? body?.name);
  return { name: name || '<anonymous>', options, body };
}

/** A function with a second parameter ends by calling that. */
function invoke(action, context) {
  if (action.length < 2) return action.call(context, context);
  return new Promise((resolve, reject) => {
    const result = action.call(context, context, (error) => (error ? reject(error) : resolve()));
    if (typeof result?.then === 'function') reject(new Error('passed a callback but also returned a Promise'));
  });
}

class Test {
  children = [];
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  notes = [];
  /** @type {'pass' | 'fail' | 'cancelled'} */
  status = 'pass';
  isAtFault = false;
  isOver = false;
  #isStopped = false;
  #setUp;
  #controller;
  #activeChildren = 0;
  #waitingChildren = [];
  #endings = [];
  /** Whether it, or a test in it, is marked `only`. */
  #hasOnly = false;
  #hasOnlyChild = false;
  #stopWaiting = () => {};

  /** @param {'root' | 'suite' | 'test'} kind */
  constructor(parent, kind, given, extra = {}) {
    const { name, options, body } = readArguments(given);
    const { skip, todo, only, timeout, concurrency, plan, signal } = { ...options, ...extra };
    Object.assign(this, { parent, kind, body, skip, only, plan, name: parent ? name : '<root>' });
    this.todo = todo ?? (parent?.todo && true);
    this.timeout = timeout ?? parent?.timeout ?? Infinity;
    this.concurrency = concurrency === true ? Infinity : +(concurrency ?? parent?.concurrency) || 1;
    this.depth = parent ? parent.depth + 1 : -1;
    this.context = new TestContext(this);
    signal?.addEventListener('abort', () => this.interrupt(signal.reason, 'cancelled'));
  }

  get fullName() {
    return this.depth > 0 ? `${this.parent.fullName} > ${this.name}` : this.name;
  }

  get signal() {
    return (this.#controller ??= new AbortController()).signal;
  }

  descendants() {
    return this.children.flatMap((child) => [child, ...child.descendants()]).filter((test) => test.isOver);
  }

  addHook(name, action, options) {
    checkType(action, 'fn', 'function');
    const hook = { action, timeout: options?.timeout };
    if (name !== 'before' || this.kind === 'suite') return void this.hooks[name].push(hook);
    // Its owner has begun already, so it runs at once, and the children wait for it.
    const run = () => this.#callHook(hook, this);
    this.#setUp = (this.#setUp?.then(run) ?? run()).catch((error) => this.#failSetUp(error));
  }

  async runHooks(name, subject) {
    if (name === 'beforeEach' && this.parent) await this.parent.runHooks(name, subject);
    for (const hook of this.hooks[name]) await this.#callHook(hook, subject);
    if (name === 'afterEach' && this.parent) await this.parent.runHooks(name, subject);
  }

  async #callHook({ action, timeout }, subject) {
    await subject.#await(() => invoke(action, subject.context), timeout);
  }

  /** Gives a promise that is fulfilled when the child has ended, however it did. */
  add(kind, given, extra) {
    const child = new Test(this, kind, given, extra);
    this.children.push(child);
    if (this.isOver) {
      child.fail(new Error('test could not be started because its parent finished'));
      this.#root.fail(child.error);
      return Promise.resolve();
    }
    if (child.only) child.#markAsOnly();
    const declared = kind === 'suite' && !child.skip ? child.#declare() : undefined;
    const ending = new Promise((resolve) => this.#waitingChildren.push(() => child.#run(declared).then(resolve)));
    this.#endings.push(ending);
    // The rest of the file may still mark another test as the only one.
    if (this.kind === 'root') queueMicrotask(() => this.#startChildren());
    else if (running.has(this) && this.kind === 'test') this.#startChildren();
    return this.kind === 'suite' ? Promise.resolve() : ending;
  }

  get #root() {
    return this.parent ? this.parent.#root : this;
  }

  async #declare() {
    declaring.push(this);
    try {
      let result;
      try {
        result = this.body?.call(this.context, this.context);
      } finally {
        declaring.pop();
      }
      if (typeof result?.then !== 'function') return;
      // What it declares after an `await` is still its own, as long as no other suite is being declared.
      declaring.unshift(this);
      await Promise.resolve(result).finally(() => declaring.splice(declaring.indexOf(this), 1));
    } catch (error) {
      this.#failSetUp(error);
    }
  }

  #startChildren() {
    while (this.#activeChildren < this.concurrency && this.#waitingChildren.length > 0) {
      this.#activeChildren++;
      this.#waitingChildren.shift()().then(() => {
        this.#activeChildren--;
        this.#startChildren();
      });
    }
  }

  #markAsOnly() {
    this.#hasOnly = this.parent.#hasOnlyChild = true;
    if (this.parent.kind === 'suite') this.parent.#markAsOnly();
  }

  get #isLeftOut() {
    const { parent } = this;
    return !this.#hasOnly && (parent.kind === 'test' ? parent.runsOnly : parent.#hasOnlyChild);
  }

  async #run(declared) {
    if (declared) await declared;
    if (this.#isLeftOut) return;
    printHeading(this.parent);
    if (this.parent.#setUp) await this.parent.#setUp;
    if (this.parent.#isStopped) {
      this.fail(new Error('test did not finish before its parent and was cancelled'), 'cancelled');
    } else if (!this.skip) {
      running.add(this);
      await this.#runSteps();
      running.delete(this);
    }
    if (this.status === 'pass' && this.children.some((child) => child.status !== 'pass' && !child.todo)) {
      this.status = 'fail';
    }
    this.isOver = true;
    printResult(this);
  }

  async #runSteps() {
    const attempt = (promise) => promise.catch((error) => this.#failSetUp(error));
    if (this.kind === 'suite') {
      if (!this.#isStopped) await attempt(this.runHooks('before', this));
      this.#startChildren();
      await attempt(this.#await(() => this.#childrenEnded(), this.timeout));
    } else {
      await attempt(this.parent.runHooks('beforeEach', this));
      if (!this.#isStopped) await attempt(this.#await(() => this.#runBody(), this.timeout));
    }
    for (const child of this.children) child.interrupt(new Error('test was cancelled with its parent'), 'cancelled');
    await this.#childrenEnded();
    if (this.kind === 'test') await attempt(this.parent.runHooks('afterEach', this));
    await attempt(this.runHooks('after', this));
    this.context.restoreMocks();
    this.#controller?.abort();
  }

  async #runBody() {
    if (this.body) await invoke(this.body, this.context);
    await this.#childrenEnded();
    const count = this.context.assertionCount + this.children.length;
    if (this.plan !== undefined && this.plan !== count) {
      throw new Error(`plan expected ${this.plan} assertions but received ${count}`);
    }
  }

  async #childrenEnded() {
    for (const ending of this.#endings) await ending;
  }

  /** Waits for `work`, unless its time runs out or something interrupts this test. */
  #await(work, timeout = Infinity) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const expire = () => this.interrupt(new Error(`test timed out after ${timeout}ms`), 'cancelled');
    const timer = timeout < 2 ** 31 ? setTimeout(expire, timeout) : undefined;
    this.#stopWaiting = resolve;
    new Promise((done) => done(work())).then(resolve, reject);
    return promise.finally(() => clearTimeout(timer));
  }

  #failSetUp(error) {
    this.#isStopped = true;
    this.fail(error);
  }

  interrupt(error, status = 'fail') {
    if (!running.has(this)) return;
    this.#isStopped = true;
    this.fail(error, status);
    this.#controller?.abort(error);
    this.#stopWaiting();
  }

  /** Only the first failure counts. */
  fail(error, status = 'fail') {
    if (this.status === 'pass') Object.assign(this, { error, status, isAtFault: !this.todo });
  }
}

module.exports = { Test, running, declaringSuite: () => declaring.at(-1) };
