// Each exception ends a drain, but several drains lie between the main script and the first immediate.
process.on('uncaughtException', (error) => console.log(error.message));
setImmediate(console.log, 'immediate');
for (const name of ['a', 'b', 'c', 'd']) {
  process.nextTick(() => {
    throw new Error(name);
  });
}
