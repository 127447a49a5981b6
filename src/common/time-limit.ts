// Patterns come with a cloned repository, and one can be made to run for ever. Only node:vm can stop it.

let timed: { script: import('node:vm').Script; context: { work?: () => unknown } } | undefined;

/** Throws an error with the code ERR_SCRIPT_EXECUTION_TIMEOUT when the work takes longer. */
export function withTimeLimit<T>(milliseconds: number, work: () => T): T {
  const vm = process.getBuiltinModule('node:vm');
  timed ??= { script: new vm.Script('work()'), context: vm.createContext() };
  timed.context.work = work;
  return timed.script.runInContext(timed.context, { timeout: milliseconds });
}
