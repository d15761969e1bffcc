// The reply is queued when it arrives, so it beats the timers that could only be queued after the block.
setTimeout(() => {
  fetch("/data").then(() => console.log("reply"));
  setTimeout(() => console.log("10 ms, overdue"), 10);
  const end = performance.now() + 400;
  while (performance.now() < end);
  setTimeout(() => console.log("0 ms, set after the loop"), 0);
}, 100);
setTimeout(() => {
  requestIdleCallback(async () => {
    setTimeout(() => console.log("timer"), 0);
    await scheduler.yield();
    console.log("an idle callback resumes in the background");
  });
}, 700);
