let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647);
let total = 0;
for (let round = 0; round < 6; round++) {
  const numbers = Array.from({ length: 40000 }, random);
  const people = numbers.map((number) => ({ age: number % 90, name: `n${number % 9973}` }));
  total += numbers.toSorted((a, b) => a - b)[100];
  total += people.sort((a, b) => a.age - b.age || (a.name < b.name ? -1 : a.name > b.name ? 1 : 0))[100].name.length;
  total += people.map((person) => person.name).sort()[100].length;
}
console.log(total);
