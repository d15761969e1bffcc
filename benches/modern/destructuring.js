function distance({ x, y, z = 0 }, [dx, dy] = [1, 1]) {
  return (x + dx) * (y + dy) + z;
}
let [a, b, total] = [0, 1, 0];
for (let index = 0; index < 1000000; index++) {
  [a, b] = [b, (a + b) % 1000];
  const { point: { x, y }, label = 'none', ...others } = { point: { x: a, y: b }, weight: 2 };
  total += distance({ x, y }, index % 2 ? [a, b] : undefined) % 10 + label.length + others.weight;
}
console.log(total);
