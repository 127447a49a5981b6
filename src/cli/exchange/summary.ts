// What an import did, for people.
import type { Imported } from '../../exchange/importing.ts';
import { listPlaces } from '../../exchange/tally.ts';
import { isEvent } from '../../record/record.ts';
import { color, counted, day, oneLine, table } from '../style.ts';

const PREVIEWED = 50;
const REASONS_SHOWN = 20;

export function describeImport({ dry_run, added, by_type, skipped, events = [] }: Imported): string[] {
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
    ...skips.slice(0, REASONS_SHOWN),
    ...more(skips.length - REASONS_SHOWN),
  ];
}

const more = (count: number): string[] => (count > 0 ? [`… and ${count} more; --json lists them all.`] : []);
