// The commands that are run now and then.
import { statSync } from 'node:fs';
import { join } from 'node:path';

export async function bench(context) {
  if (!context.wants('upkeep')) return;
  const repo = context.copy();
  const { rejects } = context.sample;
  const reject = (round) => rejects[round % rejects.length];
  const commands = {
    init: ['init'],
    'setup --dry-run': ['setup', '--agent', 'claude-code', '--dry-run'],
    prompt: ['prompt'],
    stats: ['stats'],
    'changeset --list': ['changeset', '--list'],
    doctor: ['doctor'],
    recover: ['recover'],
    anchor: ['anchor', '-o', '.git/anchor.json'],
    repair: ['repair'],
    'migrate-paths': ['migrate-paths'],
    'index --rebuild': ['index', '--rebuild'],
    supersede: (round) => [
      'supersede',
      reject(round).entity_path,
      '--supersedes',
      reject(round).id,
      '-r',
      'Times have changed',
    ],
    redact: (round) => ['redact', reject(round).id],
  };
  // `doctor` fails a log that a host would refuse.
  const isTooLarge = statSync(join(repo.path, '.selvedge/log.jsonl')).size > 100 * 1024 * 1024;
  for (const [name, cli] of Object.entries(commands))
    await context.time(`upkeep: ${name}`, { repo, cli, runs: 3, status: Number(name === 'doctor' && isTooLarge) });
  await context.time('upkeep: prune a tenth of the events', {
    repo,
    cli: (round) => ['prune', '--include-events', '--event-days', String(657 - 73 * round), '--yes'],
    env: { SELVEDGE_DESTRUCTIVE: '1' },
    runs: 1,
  });
}
