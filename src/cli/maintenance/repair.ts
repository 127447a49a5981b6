import { relative } from 'node:path';
import { counted } from '../../common/wording.ts';
import type { RepairStep } from '../../operations/maintenance/mending.ts';
import { type Repair, repair } from '../../operations/maintenance/repair.ts';
import { shortId } from '../../record/record.ts';
import type { Call, Command } from '../command.ts';
import { plain, stagingHint } from '../output.ts';
import { oneLine, table } from '../style.ts';

const MAX_SHOWN = 50;

const REASONS: Record<string, string> = {
  conflict_marker: 'a conflict marker',
  not_json: 'not JSON',
  not_a_record: 'not a record',
  ambiguous: 'can be read in two ways',
  too_large: 'too large',
  duplicate: 'a duplicate',
  tombstoned: 'pruned or redacted',
  left_behind: 'its parent stayed on another branch',
  not_found: 'its parent cannot be found',
};

export const command: Command = {
  options: {
    '--apply': 'Carry the plan out (default: only show it)',
    '--graft': 'Give up on lines that nobody can find: take out their edited copies, and excuse their absence',
    '--deep': 'Look for lost records in every commit',
  },
  examples: ['selvedge repair', 'selvedge repair --apply'],
  async run(call) {
    const input = { apply: call.flag('apply'), graft: call.flag('graft'), deep: call.flag('deep') };
    const answer = await repair(call.store, input);
    call.show(answer, (result) => [...stepLines(result), ...outcome(call, result), ...unresolvedLines(result)]);
    return answer.result.unresolved.length > 0 ? 1 : 0;
  },
};

const stepLines = ({ steps }: Repair): string[] => shortened(table(steps.map(stepCells)));

function stepCells({ action, why = '', file, line, id, entity, source }: RepairStep): string[] {
  const from = source && (source === 'journal' ? 'from the journal' : `from commit ${source.slice(0, 7)}`);
  const record = [id && shortId(id), entity].filter(Boolean).join(' ');
  const details = [record, REASONS[why] ?? why, from].filter(Boolean).join(', ');
  return [action, oneLine(line ? `${file}:${line}` : file), oneLine(details, 300)];
}

function outcome(call: Call, { applied, steps, unresolved, taken_out, file }: Repair): string[] {
  if (steps.length === 0) return unresolved.length === 0 ? ['Nothing to repair.'] : [];
  const flags = ['graft', 'deep'].filter(call.flag).map((flag) => ` --${flag}`);
  if (!applied) return [`Nothing was changed. To do this, run: selvedge repair --apply${flags.join('')}`];
  return [
    `Repaired the log in ${counted(steps.length, 'step')}.`,
    ...(taken_out ? [plain(`What was taken out is kept in ${relative(call.store.cwd, taken_out)}`)] : []),
    ...(file ? stagingHint(call, file) : []),
  ];
}

function unresolvedLines({ unresolved }: Repair): string[] {
  if (unresolved.length === 0) return [];
  const canGraft = unresolved.some(({ code }) => code !== 'wrong_seq');
  return [
    'Neither git nor the journal can mend these:',
    ...shortened(unresolved.map(({ message }) => `  ${oneLine(message, 400)}`)),
    ...(canGraft
      ? ['Fetch a branch that has the original lines, or give them up with: selvedge repair --apply --graft']
      : []),
  ];
}

const shortened = (lines: string[]): string[] =>
  lines.length > MAX_SHOWN
    ? [...lines.slice(0, MAX_SHOWN), `… and ${lines.length - MAX_SHOWN} more; --json lists all`]
    : lines;
