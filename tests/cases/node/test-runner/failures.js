const { test, describe, it, before } = require('node:test');
const assert = require('node:assert');

test('assertion', (t) => t.test('inner', () => assert.equal(1, 2)));
test('timeout', { timeout: 10 }, () => new Promise((resolve) => setTimeout(resolve, 50)));
test('thrown in a timer', (t, done) => void setTimeout(() => { throw new Error('late'); }));
test('never settles', () => new Promise(() => {}));
test('plan', (t) => { t.plan(2); t.assert.ok(true); });
describe('broken hook', () => {
  before(() => { throw new Error('no database'); });
  it('is cancelled', () => console.log('never'));
});
test('still runs', () => {});
