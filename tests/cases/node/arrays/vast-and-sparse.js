// Searching and copying skip the holes of an array that has next to nothing else.
const vast = ['first'];
vast[3e9] = NaN;
vast[4e9] = 1;
console.log(vast.includes(1), vast.includes(2), vast.includes(NaN), vast.includes(undefined), vast.includes('first', 1));
const joined = vast.concat([2]);
console.log(joined.length, Object.keys(joined));

const wide = [];
wide[2e6] = wide[3e6] = 'x';
console.log(wide.indexOf('x'), wide.lastIndexOf('x'), wide.indexOf(undefined), Object.keys(wide.slice(5)));
Object.defineProperty(wide, 1e6, { get: () => ((wide[1.5e6] = 'x'), 0) });
console.log(wide.indexOf('x'));
