// What the gate says: the verdicts, why the change runs into them, and the way forward.
import { take } from '../../common/collections.ts';
import {
  brief,
  describe,
  framed,
  grouped,
  isPlainWord,
  quote,
  quoteReason,
  supersedeCommand,
} from '../../recall/agents/briefing.ts';
import type { Hit } from '../../recall/edits/match.ts';
import { attemptsClosedBy } from '../../recall/verdicts/links.ts';
import { commitOfRevert } from '../../recall/verdicts/new-links.ts';
import { type Event, hasCondition, shortId } from '../../record/record.ts';
import { newestFirst } from '../../record/sequence.ts';
import type { Store } from '../../store/locate.ts';
import type { Settings } from '../../store/settings.ts';
import type { Reading } from '../reading.ts';

const MAX_SHOWN = 8;
/** A busy file may have hundreds of verdicts. Several can share a line, so more are looked at than are shown. */
const MAX_BRIEFED = 48;
const REASON_LENGTH = 1000;

export async function explainHits(
  store: Store,
  reading: Reading,
  hits: readonly Hit[],
  action: 'deny' | 'inform',
  settings: Settings,
): Promise<string> {
  const { stale_days: staleDays } = settings;
  const canLapse = staleDays > 0 || hits.some(({ verdict }) => hasCondition(verdict.record));
  const conditions = canLapse
    ? new (await import('../expiry/conditions.ts')).Conditions(store, reading, { staleDays })
    : undefined;
  const briefed = [];
  const newest = hits.toSorted((a, b) => newestFirst(a.verdict, b.verdict));
  for (const { verdict, why } of newest.slice(0, MAX_BRIEFED)) {
    briefed.push({ ...brief(verdict, await conditions?.of(verdict.record)), why });
  }
  const groups = take(grouped(briefed), MAX_SHOWN);
  const left = hits.length - groups.flat().length;
  const lines = groups.flatMap((group) => {
    const [{ entry, why }] = group;
    const tried = attemptsClosedBy(reading.records, entry.record)[0]?.record.reasoning;
    return [
      describe(group, REASON_LENGTH),
      ...(tried ? [`  It had been tried because: ${quoteReason(tried, REASON_LENGTH)}`] : []),
      ...(action === 'deny' ? [`  This change: ${quote(why, 300)}`] : []),
    ];
  });
  const more = left > 0 ? [`${left} more stand. prior_attempts shows them.`] : [];
  if (action === 'inform')
    return ['Selvedge: verdicts stand on what you are editing. Keep to them.', ...framed(lines), ...more].join('\n');
  return [
    'Selvedge stopped this change: it runs into something that was rejected or reverted here. Nothing was written.',
    ...framed(lines),
    ...more,
    'Change your plan. Or, if the reason no longer holds, supersede the verdict and say why, with log_change (change_type "supersede") or:',
    ...waysToLift(briefed[0]?.entry.record as Event),
    settings.gate === 'strict'
      ? 'The gate is strict: this change is denied until each of these verdicts is superseded.'
      : 'You are stopped once for each verdict. If you have weighed this and the change is still right, make it again.',
  ].join('\n');
}

function waysToLift(verdict: Event): string[] {
  const hash = commitOfRevert(verdict);
  return [
    `  ${supersedeCommand(verdict.entity_path, isPlainWord(verdict.id) ? shortId(verdict.id) : '')}`,
    ...(hash ? [`With ${hash} in place of that id, the revert is lifted on all its files.`] : []),
  ];
}
