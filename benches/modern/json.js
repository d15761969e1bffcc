const records = Array.from({ length: 2000 }, (_, id) => ({
  id, name: `record "${id}"`, score: id / 7, active: id % 2 === 0, tags: ['red', 'green', `t${id % 13}`], owner: { id: id % 50, email: null },
}));
let total = 0;
for (let round = 0; round < 50; round++) {
  const text = JSON.stringify(records, null, round % 5 ? 0 : 2);
  total += text.length + JSON.parse(text)[round].tags.length;
}
console.log(total);
