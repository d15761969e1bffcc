// Lodash's doc comments, as one long Markdown document.
const comments = SAMPLE.match(/\/\*\*[\s\S]*?\*\//g).map((comment) => comment.replace(/^\s*\/?\*+\/? ?/gm, ''));
const sections = comments.map((text, index) => `## Entry ${index}\n\n${text.replace(/^@(\w+)/gm, '- **$1**')}\n\n| a | b |\n| - | - |\n| [${index}](#e${index}) | _x_ |\n`);
let size = 0;
for (let round = 0; round < 2; round++) size += library.parse(sections.join('\n')).length;
console.log(size);
