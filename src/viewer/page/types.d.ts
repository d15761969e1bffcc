// What the page receives from Rust. docs/trace.md explains the events.

/** A source's id, and two offsets into its text. */
type Span = [number, number, number];
type QueueName = 'tick' | 'microtask' | 'task';

interface Header { version: number; host: 'node' | 'browser'; entry: string; seed: string; date: string }
interface Source { id: number; name: string; text: string }
interface Variable { name: string; value: string; cell?: number; closure?: number }
interface Race { with: number[]; text: string }
interface Listener { id: number; target: string; event: string; label: string; code?: Span; at?: Span }
interface Suspension { id: number; name: string; kind: 'await' | 'yield'; at: Span; waits: string; value: string }
interface ClosureMade { id: number; name: string; code: Span; cells: number[] }
interface CellSeen { id: number; name: string; value: string; owner: string; top: boolean; closure?: number }
interface Problem { text: string; at?: Span; warning: boolean }
interface Fold { reason: string; text: string; at?: Span }
interface DomElement {
  tag: string;
  attributes: Record<string, string>;
  children: (DomElement | string)[];
  value?: string;
  checked?: boolean;
}
interface Scheduled {
  id: number;
  kind: string;
  queue: QueueName;
  label: string;
  code?: Span;
  at?: Span;
  by?: number;
  api?: string;
  detail?: string;
  due?: number;
  resumes?: number;
}
interface Pushed {
  name: string;
  kind: 'script' | 'function' | 'native';
  code?: Span;
  call?: Span;
  args?: string[];
  closure?: number;
  resumes?: number;
}

type TraceEvent = { time: number } & (
  | ({ type: 'source' } & Source)
  | { type: 'output'; stream: 'stdout' | 'stderr'; text: string }
  | ({ type: 'problem' } & Problem)
  | { type: 'end'; ending: 'ok' | 'error' | 'stuck' | 'limit'; exit: number; message: string }
  | ({ type: 'schedule' } & Scheduled)
  | { type: 'delay'; id: number; due: number; thread?: number }
  | { type: 'ready'; id: number }
  | { type: 'cancel'; id: number }
  | { type: 'start'; id: number; why: string; race?: Race }
  | { type: 'finish'; id: number }
  | { type: 'phase'; name: string }
  | { type: 'idle'; until: number }
  | ({ type: 'listen' } & Listener)
  | { type: 'unlisten'; id: number }
  | ({ type: 'push' } & Pushed)
  | { type: 'pop'; name: string; value?: string; error?: string; suspends?: number }
  | { type: 'step'; at: Span }
  | { type: 'vars'; set: Variable[]; drop: string[] }
  | ({ type: 'suspend' } & Suspension)
  | ({ type: 'cell' } & CellSeen)
  | ({ type: 'closure' } & ClosureMade)
  | { type: 'free'; closures: number[]; cells: number[]; calls: number[] }
  | { type: 'dom'; root: DomElement; cut: boolean }
  | { type: 'dropped'; count: number; since: number }
  | ({ type: 'fold' } & Fold)
  | { type: 'unfold'; steps: number; calls: number; rounds: number }
);

/** What the editor holds. */
interface Draft {
  name: string;
  text: string;
  scenario: string;
  /** Without one, the name and the scenario decide. */
  host?: string;
  /** It stands in for the file that `loopscope view` was given, and may read what that may. */
  isFile?: boolean;
  /** One of the orders that exploring found. */
  schedule?: string;
}

/** A draft, with all else that decides its run. */
interface Job extends Draft { seed: number; date: number }

interface Outcome { stdout: string; ending: string; message: string; schedule: string; causes: string[] }
interface Findings { outcomes: Outcome[]; schedules: number; complete: boolean }

interface Setup { file: Draft | null; examples: (Draft & { title: string })[] }
