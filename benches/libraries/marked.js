// Lodash's doc comments, as Markdown documents of twenty entries. On one long document QuickJS takes quadratic time.
const comments = SAMPLE.match(/\/\*\*[\s\S]*?\*\//g).map((comment) => comment.replace(/^\s*\/?\*+\/? ?/gm, ''));
const sections = comments.map((text, index) => `## Entry ${index}\n\n${text.replace(/^@(\w+)/gm, '- **$1**')}\n\n| a | b |\n| - | - |\n| [${index}](#e${index}) | _x_ |\n`);
let size = 0;
for (let round = 0; round < 3; round++) {
  for (let first = 0; first < sections.length; first += 20) size += library.parse(sections.slice(first, first + 20).join('\n')).length;
}
console.log(size);
