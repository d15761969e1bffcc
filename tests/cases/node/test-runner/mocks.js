const { test, mock } = require('node:test');
const assert = require('node:assert');

test('a function remembers its calls', () => {
  const add = mock.fn((a, b) => a + b);
  add.mock.mockImplementationOnce(() => 0, 1);
  assert.deepEqual([add(1, 2), add(3, 4), add(5, 6)], [3, 0, 11]);
  assert.deepEqual(add.mock.calls.map((call) => call.arguments), [[1, 2], [3, 4], [5, 6]]);
  assert.equal(add.mock.callCount(), 3);
});

const shop = { price: () => 5 };
test('a method is replaced', (t) => {
  t.mock.method(shop, 'price', () => 1);
  assert.equal(shop.price(), 1);
  assert.equal(shop.price.mock.calls[0].this, shop);
});
test('and comes back', () => assert.equal(shop.price(), 5));
