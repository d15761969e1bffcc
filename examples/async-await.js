// An async function runs at once, up to its first `await`. There it leaves the stack, and a microtask brings it back.
const sleep = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

async function brew(drink, minutes) {
  console.log('start the', drink);
  await sleep(minutes * 60_000);
  console.log('the', drink, 'is ready');
}

brew('tea', 4);
brew('coffee', 2);
console.log('both are on');
