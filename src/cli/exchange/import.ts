import type { ImportedFile } from '../../exchange/import-file.ts';
import type { Answer } from '../../operations/reading.ts';
import type { Call, Command } from '../command.ts';
import { describeImport } from './summary.ts';

export const command: Command = {
  args: '[path]',
  options: {
    '--from-git': "Import the reverts in this repository's history",
    '-s, --since <when>': 'With --from-git: start after this revision or date',
    '--format <name>': 'json, jsonl, csv, agent-trace, sqlite, sql, alembic or adr (default: told from the file)',
    '-p, --project <name>': 'The project, for events that name none',
    '--dry-run': 'Show what would be added, and write nothing',
  },
  examples: [
    'selvedge import --from-git',
    'selvedge import .selvedge/selvedge.db',
    'selvedge import migrations/ --dry-run',
    'selvedge import docs/adr',
  ],
  async run(call) {
    const answer = await runImport(call);
    call.show(answer, describeImport);
    return answer.result.skipped.some(({ invalid }) => invalid) ? 1 : 0;
  },
};

async function runImport({ store, args: [path], flag, text, refuse }: Call): Promise<Answer<ImportedFile>> {
  const options = { dry_run: flag('dry-run'), project: text('project') };
  if (flag('from-git')) {
    if (path || flag('format'))
      refuse('--from-git reads this repository and takes no path or --format. Leave one out.');
    return (await import('../../exchange/from-git/index.ts')).importFromGit(store, {
      ...options,
      since: text('since'),
    });
  }
  if (!path) return refuse('Name a file or a folder to import, or give --from-git.');
  if (flag('since')) refuse('--since goes only with --from-git. Leave it out.');
  return (await import('../../exchange/import-file.ts')).importFile(store, {
    ...options,
    path,
    format: text('format'),
  });
}
