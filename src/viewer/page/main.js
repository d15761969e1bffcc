// Starts the page from one of its three sources: a recording inside it, the server of `loopscope view`, or WebAssembly.

import { connectControls } from 'viewer/controls.js';
import { Editor } from 'viewer/editor.js';
import { byId } from 'viewer/elements.js';
import { attempt } from 'viewer/notice.js';
import { Player } from 'viewer/player.js';
import { Run } from 'viewer/run.js';
import { askServer, askWorker } from 'viewer/runners.js';

const { source } = document.body.dataset;
/** @type {Player | undefined} */
let player;

/** @param {string} trace */
function show(trace) {
  const run = new Run(trace);
  player?.pause();
  player = new Player(run, source !== 'recording');
  document.title = `${run.header.entry} – loopscope`;
  // A program that could not start has nothing to step through, so it opens at what is wrong.
  const hasRun = run.steps.some(({ frame }) => frame);
  player.seek(hasRun ? 0 : player.last);
  return player;
}

const editor = source === 'recording' ? undefined : new Editor(source === 'server' ? askServer : askWorker, show);
connectControls(
  () => player,
  (selector) => editor?.addClick(selector),
);
if (editor) editor.start(source === 'playground');
else attempt('', async () => void show(byId('recording').textContent ?? ''));
