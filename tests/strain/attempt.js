// Prints what each function of `cases` gives, or the name of what it throws.
exports.attempt = async (cases) => {
  for (const [name, run] of Object.entries(cases)) {
    try {
      console.log(`${name}: ${await run()}`);
    } catch (error) {
      console.log(`${name}: ${error.name}`);
    }
  }
};

exports.nest = (depth, wrap, value) => {
  for (let level = 0; level < depth; level++) value = wrap(value);
  return value;
};

exports.lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
