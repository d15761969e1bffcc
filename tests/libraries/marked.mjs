// marked, an ES module that leans on regular expressions, through `import` and `require`.
import { Marked, marked } from 'marked';
import { createRequire } from 'node:module';

const text = `# A *title* with \`code\`

Text that is **bold**, ~~struck~~, _«quoted»_, [linked][home] and ![drawn](a.png "Title") at www.example.com.

> 1. one
>    - [x] nested
> 2. two & <b>three</b>

| left | right |
| :--- | ----: |
| a\\|b | 😀 |

~~~js
if (a < b) run();
~~~

[home]: <https://example.com/a b> 'Home'
`;
console.log(marked.parse(text));
console.dir(marked.lexer('- *a* b'), { depth: null });
console.log(marked.parse(text.repeat(50)).length);

const shouting = new Marked({
  async: true,
  async walkTokens(token) {
    if (token.type === 'text') token.text = await token.text.toUpperCase();
  },
  renderer: { hr: () => '<hr class="wide">\n' },
});
console.log(await shouting.parse('quiet *words*\n\n---'));
console.log('the same through require:', createRequire(import.meta.url)('marked').marked === marked);
