const far = [];
for (let index = 1; index <= 6; index++) far[index * 5000] = index;
console.log(far.pop(), far.pop(), far.length);
far.length = 25000;
console.log(Object.keys(far));

Object.defineProperty(far, 24998, { value: 'fixed' });
console.log(Reflect.set(far, 'length', 24997), far.length);
console.log(Reflect.set(far, 'length', 0), far.length, Object.keys(far));
