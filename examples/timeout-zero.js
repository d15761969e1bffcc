// A delay of zero does not mean "now". A callback can only run once the stack is empty.
console.log('first');

setTimeout(function later() {
  console.log('third');
}, 0);

console.log('second');
