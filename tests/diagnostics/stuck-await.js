(async () => {
  await new Promise(() => {});
})();
