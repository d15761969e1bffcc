// Such a timer never calls back again, but it holds the loop for its delay.
const timer = setTimeout(() => {
  console.log('fired');
  setImmediate(() => {
    clearTimeout(timer);
    const start = Date.now();
    timer.refresh();
    process.on('exit', () => console.log('waited:', Date.now() - start >= 90));
  });
}, 100);
