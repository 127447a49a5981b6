// What an import did, for people.
import { counted } from '../../common/wording.ts';
import type { ImportedFile } from '../../exchange/import-file.ts';
import type { PythonChain } from '../../exchange/sources/python-chain.ts';
import { listPlaces } from '../../exchange/tally.ts';
import { isEvent } from '../../record/record.ts';
import { color, day, oneLine, table } from '../style.ts';

const PREVIEWED = 50;
const REASONS_SHOWN = 20;

export function describeImport({ dry_run, added, by_type, skipped, events = [], chain }: ImportedFile): string[] {
  const preview = events
    .slice(0, PREVIEWED)
    .map((record) => [
      color.dim(day(record.timestamp ?? '')),
      ...(isEvent(record)
        ? [record.change_type, oneLine(record.entity_path, 70), oneLine(record.reasoning ?? '', 60)]
        : [oneLine(record.kind ?? '')]),
    ]);
  const types = Object.entries(by_type).map(([type, count]) => `${count} ${oneLine(type)}`);
  const skips = skipped
    .toSorted((a, b) => Number(b.invalid) - Number(a.invalid))
    .map((skip) =>
      skip.invalid
        ? color.red(`Could not import ${oneLine(listPlaces(skip), 400)}: ${oneLine(skip.reason, 400)}`)
        : `Skipped ${skip.count}: ${oneLine(skip.reason, 200)} ${color.dim(`(${oneLine(listPlaces(skip), 120)})`)}`,
    );
  return [
    ...table(preview),
    ...more(events.length - PREVIEWED),
    `${dry_run ? 'Would add' : 'Added'} ${counted(added, 'record')}${added > 0 ? ` (${types.join(', ')})` : ''}.`,
    ...(chain ? [describeChain(chain)] : []),
    ...skips.slice(0, REASONS_SHOWN),
    ...more(skips.length - REASONS_SHOWN),
  ];
}

function describeChain({ status, chained, unchained, problems }: PythonChain): string {
  const state = {
    intact: `is intact over ${counted(chained, 'event')}${unchained > 0 ? `, and does not cover ${unchained}` : ''}`,
    broken: color.red(`is broken in ${counted(problems.length, 'place')}`),
    absent: 'cannot be checked: it has none, as before Python Selvedge 0.3.11',
    unknown: 'cannot be checked: it is of a later format',
  };
  return `The database's chain ${state[status]}.`;
}

const more = (count: number): string[] => (count > 0 ? [`… and ${count} more; --json lists them all.`] : []);
