// What the callback and promise forms of `readline` share: reading a stream line by line, with prompts.
//
// There is no line editor. On a terminal, the terminal itself edits each line.
'use strict';

const EventEmitter = require('events');
const { StringDecoder } = require('string_decoder');
const { defineLacking } = require('internal/classes');
const { AbortError, newError, whenAborted, checkSignal } = require('internal/errors');

const LINE_END = /\r\n|[\n\r\u2028\u2029]/;
const ASK = Symbol('ask');

class Interface extends EventEmitter {
  #decoder = new StringDecoder();
  #partialLine = '';
  #endedInReturn = false;
  #prompt;
  /** @type {{ answer: (line: string) => void, usualPrompt: string } | null} */
  #question = null;
  #lines;

  /** It takes the two streams, or an object of them and further options. */
  constructor(first, second) {
    super();
    const { input, output, prompt = '> ', signal, terminal } = first?.input ? first : { input: first, output: second };
    checkSignal(signal, 'options.signal');
    Object.assign(this, { input, output, terminal: Boolean(terminal ?? output?.isTTY), line: '' });
    this.#prompt = prompt;
    const listeners = Object.entries({
      error: (error) => this.emit('error', error),
      data: (chunk) => this.#receive(chunk),
      end: () => {
        if (this.#partialLine) this.emit('line', this.#partialLine);
        this.close();
      },
    });
    for (const [name, listener] of listeners) input.on(name, listener);
    const stopWatchingSignal = whenAborted(signal, () => this.close());
    this.once('close', () => {
      stopWatchingSignal();
      for (const [name, listener] of listeners) input.removeListener(name, listener);
    });
    input.resume();
  }

  #receive(chunk) {
    let text = this.#decoder.write(chunk);
    if (this.#endedInReturn && text.startsWith('\n')) text = text.slice(1);
    this.#endedInReturn = text.endsWith('\r');
    const lines = text.split(LINE_END);
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop();
    for (const line of lines) {
      if (this.#question) this.#dropQuestion()(line);
      else this.emit('line', line);
    }
  }

  #dropQuestion() {
    const { answer, usualPrompt } = this.#question;
    this.#question = null;
    this.#prompt = usualPrompt;
    return answer;
  }

  #checkOpen() {
    if (this.closed) throw newError('ERR_USE_AFTER_CLOSE', 'readline');
  }

  /** While one question waits, another only shows its prompt again. */
  [ASK](query, signal, answer, abort) {
    checkSignal(signal, 'options.signal');
    if (signal?.aborted) return abort(new AbortError(signal));
    this.#checkOpen();
    if (!this.#question) {
      const stopWatchingSignal = whenAborted(signal, () => {
        this.#dropQuestion();
        this.output?.write('\r\n');
        abort(new AbortError(signal));
      });
      const finish = (line) => {
        stopWatchingSignal();
        answer(line);
      };
      this.#question = { answer: finish, usualPrompt: this.#prompt };
      this.#prompt = query;
    }
    this.prompt();
  }

  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  getPrompt() {
    return this.#prompt;
  }

  prompt() {
    if (this.paused) this.resume();
    this.output?.write(this.#prompt);
  }

  /** Takes text as if the input had sent it. */
  write(text) {
    this.#checkOpen();
    if (this.paused) this.resume();
    if (text != null) this.#receive(text);
  }

  pause() {
    return this.#setPaused(true, 'pause');
  }

  resume() {
    return this.#setPaused(false, 'resume');
  }

  #setPaused(paused, action) {
    this.#checkOpen();
    if (Boolean(this.paused) === paused) return undefined;
    this.input[action]();
    this.paused = paused;
    this.emit(action);
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    this.closed = true;
    this.emit('close');
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.asyncIterator]() {
    const { on } = EventEmitter;
    return (this.#lines ??= on(this, 'line', { close: ['close'], highWaterMark: 1024, [on.PICK]: ([line]) => line }));
  }
}

defineLacking(Interface.prototype, 'readline.Interface.prototype', { methods: ['clearLine', 'getCursorPos'] });

module.exports = { BaseInterface: Interface, ASK };
