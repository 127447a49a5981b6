// Records that a branch loses or alters. Only the base is the witness, so that a shallow clone finds the same.
import { isHeld, soundRecord } from '../operations/history/held.ts';
import { isIntact } from '../record/hash.ts';
import { idKey } from '../record/keys.ts';
import { DAMAGE_TEXT, type Damage } from '../record/line.ts';
import { isChained, isEvent, type LogRecord } from '../record/record.ts';
import type { Branch } from './branch.ts';

export interface Loss {
  /** `damaged` is a new line that is no record. It has no id or path, and `reasoning` says what is wrong with it. */
  status: 'lost' | 'altered' | 'damaged';
  id: string;
  /** A `kind`, for a record that is no event. */
  change_type: string;
  entity_path: string;
  /** As the base has it, if it does. */
  reasoning: string;
  /** A revert took it out. The next write restores it. */
  by_revert: boolean;
}

/** `removed` are the lines that left a file of the store, and `added` what is on the new ones. */
export async function findLosses(
  { store, snapshot, base, rollbacks, warnings }: Branch,
  removed: readonly string[],
  added: readonly (LogRecord | Damage)[],
): Promise<Loss[]> {
  const missing = removed.flatMap((text) => soundRecord(text) ?? []).filter((record) => !isHeld(snapshot, record));
  const reverted = new Set<string>();
  if (missing.length > 0) {
    const { lostRecords } = await import('../operations/history/lost.ts');
    const { lost, gaps } = await lostRecords(store, snapshot, { base: base.fork });
    for (const { record, reverted: isRevert, removedBy } of lost) {
      if (isRevert && (removedBy === undefined || rollbacks.has(removedBy))) reverted.add(record.id);
    }
    warnings.push(...gaps.map(({ message, next }) => `${message}. ${next}`));
  }
  const losses = new Map<string, Loss>();
  for (const record of added) {
    if (typeof record === 'string')
      losses.set(record, toLoss('damaged', { id: '' }, `A new line ${DAMAGE_TEXT[record]}.`));
    else if (isChained(record) && !isIntact(record)) losses.set(record.id, toLoss('altered', record));
  }
  for (const record of missing) {
    const isAltered = [...snapshot.find([idKey(record.id)])].some((line) => line.record.id === record.id);
    const loss = toLoss(isAltered ? 'altered' : 'lost', record);
    losses.set(record.id, { ...loss, by_revert: !isAltered && reverted.has(record.id) });
  }
  return [...losses.values()];
}

function toLoss(status: Loss['status'], record: LogRecord, otherwise = ''): Loss {
  const { change_type = record.kind ?? '', entity_path = '', reasoning = otherwise } = isEvent(record) ? record : {};
  return { status, id: record.id, change_type, entity_path, reasoning, by_revert: false };
}
