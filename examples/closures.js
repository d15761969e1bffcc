// A function keeps the variables around it alive after their maker has returned. Each call makes new ones.
function makeCounter() {
  let count = 0;
  return {
    increment: () => ++count,
    read: () => count,
  };
}

const apples = makeCounter();
const pears = makeCounter();
apples.increment();
apples.increment();
pears.increment();
console.log(apples.read(), pears.read());
