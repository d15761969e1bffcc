import test, { describe, it } from 'node:test';

test('left out', () => console.log('never'));
test.only('chosen', () => {});
describe('suite', () => {
  it('left out too', () => console.log('never'));
  it.only('chosen too', () => {});
});
