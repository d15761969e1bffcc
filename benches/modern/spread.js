const sum = (...numbers) => numbers.length + numbers[0];
let state = { count: 0, user: 'ada', items: [], theme: 'dark', open: false };
let total = 0;
for (let index = 0; index < 700000; index++) {
  state = { ...state, count: state.count + 1, items: index % 16 ? [...state.items, index] : [] };
  total += sum(1, ...state.items) + Math.max(0, ...state.items) % 3;
}
console.log(total, state.count);
