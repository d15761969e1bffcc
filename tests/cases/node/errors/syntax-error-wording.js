for (const text of ['(f(a)', 'f((a) b)', 'let [a] b', 'for (const { a } b);', '[..., a]', 'a of b', 'a await']) {
  try {
    (0, eval)(text);
  } catch (error) {
    console.log(text, '->', error.message);
  }
}

// The last code point is no stand-in for a lone surrogate.
console.log(new Function("return '\u{10FFFF}'.length")(), new Function("return '\ud800'.charCodeAt(0)")());
