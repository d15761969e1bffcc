for (let line = 0; line < 1e5; line++) console.log('line', line, line % 50 ? 'plain' : { line, tags: ['a', 'b'] });
