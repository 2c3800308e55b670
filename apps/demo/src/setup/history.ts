/** Every state that the visitor has been in. None is forgotten, so no step can lose work. */
export interface History<State> {
  /** The latest is last. */
  readonly past: readonly State[];
  readonly present: State;
  /** What was undone, the nearest first. */
  readonly future: readonly State[];
  /** The run that the last step belongs to. */
  readonly run?: string;
}

/**
 * Steps of one run, such as keystrokes or the options passed in a list, replace each other. Each starts from the state
 * before the run, so those passed on the way leave no trace.
 */
export function advance<State>(history: History<State>, step: (state: State) => State, run?: string): History<State> {
  const past = run !== undefined && run === history.run ? history.past : [...history.past, history.present];
  return { past, present: step(past[past.length - 1]), future: [], run };
}

export function endRun<State>(history: History<State>): History<State> {
  return history.run === undefined ? history : { ...history, run: undefined };
}

export function undo<State>({ past, present, future }: History<State>): History<State> {
  if (past.length === 0) return { past, present, future };
  return { past: past.slice(0, -1), present: past[past.length - 1], future: [present, ...future] };
}

export function redo<State>({ past, present, future }: History<State>): History<State> {
  if (future.length === 0) return { past, present, future };
  return { past: [...past, present], present: future[0], future: future.slice(1) };
}
