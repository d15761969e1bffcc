// Splits source text into coloured pieces. It only guesses, which is enough for colours and never fails.

const KEYWORDS =
  'async await break case catch class const continue debugger default delete do else export extends finally for from ' +
  'function if import in instanceof let new of return static super switch this throw try typeof var void while yield';

const SCRIPT = new RegExp(
  [
    String.raw`(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))`,
    String.raw`(?<string>'(?:\\.|[^'\\\n]+)*'?|"(?:\\.|[^"\\\n]+)*"?|\x60(?:\\[^]|[^\x60\\]+)*\x60?)`,
    String.raw`(?<keyword>(?<!\.)\b(?:${KEYWORDS.replaceAll(' ', '|')})\b)`,
    String.raw`(?<number>\b(?:\d[\w.]*|true\b|false\b|null\b|undefined\b))`,
    String.raw`(?<callee>[\w$]+(?=\())|[\w$]+`,
  ].join('|'),
  'g',
);
const MARKUP = /(?<comment><!--[^]*?(?:-->|$))|(?<keyword><[/!]?[\w-]+|>)|(?<string>(?<==)"[^"]*")/g;
const INLINE_SCRIPT = /(<script\b[^>]*>)([^]*?)(?:<\/script|$)/gi;

export const COLORS = ['', 'comment', 'string', 'keyword', 'number', 'callee'];

/**
 * For each unit of the text, an index into `COLORS`.
 * @param {Source} source
 */
export function colorsOf({ name, text }) {
  const colors = new Uint8Array(text.length);
  /** @type {(pattern: RegExp, part: string, offset: number) => void} */
  const paint = (pattern, part, offset) => {
    colors.fill(0, offset, offset + part.length);
    for (const { 0: token, index, groups } of part.matchAll(pattern)) {
      const color = COLORS.findIndex((group) => groups?.[group] !== undefined);
      if (color > 0) colors.fill(color, offset + index, offset + index + token.length);
    }
  };
  const isPage = /\.html?$/i.test(name);
  paint(isPage ? MARKUP : SCRIPT, text, 0);
  for (const found of isPage ? text.matchAll(INLINE_SCRIPT) : [])
    paint(SCRIPT, found[2], found.index + found[1].length);
  return colors;
}
