// What most commands need. Naming one thing from a module here puts that module in the program's own file; left to the
// bundler, each would be a file of its own, and a command would load a score of them.
export { link } from '../chain/link.ts';
export { isObject } from '../common/json.ts';
export { withTimeLimit } from '../common/time-limit.ts';
export { checkInput } from '../operations/input.ts';
export { read } from '../operations/reading.ts';
export { listFailure } from '../operations/results.ts';
export { filterEvents } from '../recall/filter.ts';
export { statusOf } from '../recall/verdicts/standing.ts';
export { normalizeExpiry } from '../record/expiry.ts';
export { readSettings } from '../store/settings.ts';
export { eventTable } from './record/event-lines.ts';
