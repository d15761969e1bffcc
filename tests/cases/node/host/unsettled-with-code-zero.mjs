process.exitCode = 0;
console.log('waiting');
await new Promise(() => {});
