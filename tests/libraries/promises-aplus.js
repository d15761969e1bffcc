// The Promises/A+ suite, on its own mocha and sinon, against the built-in Promise.
const runSuite = require('promises-aplus-tests');

// The suite leaves rejections unhandled on purpose.
process.on('unhandledRejection', () => {});

function Reporter(runner) {
  let passed = 0;
  runner.on('pass', () => passed++);
  runner.on('fail', (test, error) => console.log('failed:', test.fullTitle(), error.message));
  runner.on('end', () => console.log(`${passed} of ${runner.total} passed`));
}

runSuite({ deferred: () => Promise.withResolvers() }, { reporter: Reporter }, (error) => {
  process.exitCode = error ? 1 : 0;
});
