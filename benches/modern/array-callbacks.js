const orders = Array.from({ length: 5000 }, (_, id) => ({ id, price: (id * 37) % 101, parts: [id % 3, id % 5] }));
let total = 0;
for (let round = 0; round < 200; round++) {
  total += orders.filter((order) => order.price > 20).map((order) => order.price * 2).reduce((sum, price) => sum + price, 0);
  total += orders.flatMap((order) => order.parts).findLastIndex((part) => part === 4);
  total += orders.some((order) => order.id < 0) + orders.findIndex((order) => order.id === 4000 + round);
  orders.forEach((order) => { total += order.parts.includes(2); });
}
console.log(total);
