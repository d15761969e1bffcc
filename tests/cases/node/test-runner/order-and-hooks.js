const { test, describe, it, before, after, beforeEach, afterEach } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');

before(() => console.log('before all'));
after(() => console.log('after all'));
beforeEach((t) => console.log('before', t.name));
afterEach((t) => console.log('after', t.name));

test('parent', async (t) => {
  t.diagnostic('a note');
  t.test('not awaited', () => sleep(60_000));
  await t.test('with a callback', (_, done) => void setTimeout(done, 5));
});
describe('suite', () => {
  before(() => console.log('suite begins'));
  after(() => console.log('suite ends'));
  it('runs', () => {});
  it.skip('is skipped', () => console.log('never'));
  it.todo('may fail', () => { throw new Error('later'); });
});
console.log('declared');
