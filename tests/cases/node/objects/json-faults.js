function show(run) {
  try {
    console.log(run());
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
}
const texts = ['-', '1.', '1e', '-01', '"\\x"', '"\\u12g"', '"\n"', '"\\', 'tru', 'trx', 't"', 't1', '[1', '{"a":1',
  '{"a"', '{"a":1,', 'NaN', '\r\n\r\n{a', '[1,2,3,4,5,6,7,8,9,10,11,x,1,2,3,4,5,6,7,8]', '[1,2,3,4,5,6,7,8,9,x]'];
for (const text of texts) show(() => JSON.parse(text));

class Branch {}
const tree = { left: Object.assign(new Branch(), { items: [{ leaf: {} }] }) };
tree.left.items[0].leaf.root = tree;
show(() => JSON.stringify(tree));

const chain = Array.from({ length: 50 }, () => []);
chain.forEach((link, index) => link.push(chain[index + 1] ?? chain[48]));
show(() => JSON.stringify(chain[0]));

const deep = JSON.parse('['.repeat(200000) + ']'.repeat(200000));
show(() => deep.length);
