// The index keys by which an edit finds verdicts that are not on its own file.
import { fileOf } from '../../record/entity.ts';
import { type Key, textKey } from '../../record/keys.ts';
import { type Event, isDeletion, isEvent, isVerdict } from '../../record/record.ts';
import type { KeyFamily } from '../../record/records.ts';
import { linesOfDiff, MIN_LINES_ELSEWHERE } from './lines.ts';

/** Of each diff, only the lines with the lowest keys are filed. A return of half of them all but surely holds one. */
const FILED_LINES = 8;

/** Verdicts by their entity's folded name, and events by some lines of their diff. */
export const GATE_KEYS: KeyFamily = {
  name: 'gate-1',
  keysOf(record) {
    if (!isEvent(record) || isDeletion(record)) return [];
    const name = isVerdict(record) ? foldedName(record.entity_path) : undefined;
    const lines =
      (record.diff?.split('\n', MIN_LINES_ELSEWHERE).length ?? 0) < MIN_LINES_ELSEWHERE ? [] : linesOfEvent(record);
    return [
      ...(name ? [textKey(name)] : []),
      ...(lines.length < MIN_LINES_ELSEWHERE ? [] : lowestKeys(lines, FILED_LINES)),
    ];
  },
};

export const linesOfEvent = ({ entity_path, diff, change_type }: Event): string[] =>
  diff ? linesOfDiff(fileOf(entity_path), diff, change_type === 'revert') : [];

export const lowestKeys = (lines: readonly string[], count: number): Key[] => [
  ...Uint32Array.from(lines, textKey).sort().subarray(0, count),
];

/**
 * One spelling for the names that mean one thing: `User.ssoToken` and `public.users.sso_token`, or `deps/Flask_Login`
 * and `deps/flask-login`. Undefined for a path that is no table, column, package or variable.
 */
export function foldedName(path: string): string | undefined {
  if (path.startsWith('env/')) return path;
  if (path.startsWith('deps/')) return path.toLowerCase().replaceAll('_', '-');
  if (path.includes('/') || path.includes('::')) return undefined;
  const [table = '', ...column] = path.toLowerCase().replaceAll('_', '').split('.').slice(-2);
  return [table.replace(/ies$/, 'y').replace(/(?<=ss|us|x|ch|sh)es$|(?<![su])s$/, ''), ...column].join('.');
}
