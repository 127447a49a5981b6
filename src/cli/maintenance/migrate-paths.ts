import { counted } from '../../common/wording.ts';
import { migratePaths, type PathMigration } from '../../operations/maintenance/migrate-paths.ts';
import type { Command } from '../command.ts';
import { plain, stagingHint } from '../output.ts';

export const command: Command = {
  options: { '--apply': 'Write the amends (default: only show them)', '--agent <name>': 'Who asked for it' },
  examples: ['selvedge migrate-paths', 'selvedge migrate-paths --apply'],
  async run(call) {
    const answer = await migratePaths(call.store, { apply: call.flag('apply'), agent: call.text('agent') });
    return call.show(answer, (result) => [...report(result), ...(result.file ? stagingHint(call, result.file) : [])]);
  },
};

/** Quoted, because spellings may differ only by a space. */
const quoted = (path: string): string => plain(JSON.stringify(path));

function report({ applied, rows_scanned, rewrites, collisions }: PathMigration): string[] {
  if (rewrites.length === 0) return [`Nothing to respell in ${counted(rows_scanned, 'event')}.`];
  const summary = `${rewrites.length} of ${counted(rows_scanned, 'event')}`;
  return [
    ...new Set(rewrites.map(({ from, to }) => `${quoted(from)} -> ${quoted(to)}`)),
    ...(collisions.length > 0 ? ['', 'These histories become one:'] : []),
    ...collisions.map(({ canonical, paths }) => `  ${quoted(canonical)}: ${paths.map(quoted).join(', ')}`),
    '',
    applied ? `Respelled ${summary}.` : `Would respell ${summary}. To do it, run: selvedge migrate-paths --apply`,
  ];
}
