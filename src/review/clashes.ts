// The standing verdicts that a branch's diff runs into, found by the gate's matcher and told one occasion at a time.
import { once } from '../common/collections.ts';
import { Conditions } from '../operations/expiry/conditions.ts';
import { brief, grouped } from '../recall/agents/briefing.ts';
import { type Edit, linesOf } from '../recall/edits/edit.ts';
import { type Hit, matchEdits } from '../recall/edits/match.ts';
import { type EventRow, toRow } from '../recall/rows.ts';
import { attemptsClosedBy } from '../recall/verdicts/links.ts';
import type { Event } from '../record/record.ts';
import { newestFirst } from '../record/sequence.ts';
import type { Branch } from './branch.ts';

export interface ClashHit extends Omit<Hit, 'verdict'> {
  verdict: EventRow;
  /** An added line of the file, from 1: one that was tried before, if there is one. */
  line: number;
}

/** Verdicts that were given together for one reason, as those on each file of a reverted commit are. */
export interface Clash {
  /** Those that deny first. */
  hits: [ClashHit, ...ClashHit[]];
  /** Why it had been tried. Empty for a rejection. */
  tried: string;
  /** Why the verdict is due for review, if it is. That lifts nothing. */
  stale_reason: string;
  /** The base, if only it holds the verdict, which can then be superseded after a merge or a rebase. Else empty. */
  only_on: string;
  /** The branch's commit that brought the code back, if recall shows the verdict as re-opened by that. Else empty. */
  reopened_by: string;
  /** Only reverts on the branch go against it. */
  by_revert: boolean;
}

/** Newest first. A clash is defied when its first hit denies. */
export async function findClashes(branch: Branch): Promise<Clash[]> {
  const { store, base, records, change, settings, own, rollbacks, retries } = branch;
  const reopeners = new Map(retries.map(({ supersedes, git_commit }) => [supersedes, git_commit]));
  const conditions = new Conditions(store, branch, { staleDays: settings.stale_days });
  const places = new Map(change.edits.map((edit) => [edit.path, once(() => freshLines(edit))]));
  const briefed = [];
  for (const hit of await matchEdits(records, change, { watchGlobs: settings.hook.watch_globs })) {
    const { record } = hit.verdict;
    const attempts = attemptsClosedBy(records, record).map((attempt) => attempt.record);
    const row: ClashHit = {
      ...hit,
      verdict: toRow(hit.verdict),
      denies: hit.denies && (!own.has(record.id) || defiesOwn(hit)),
      line: lineOf(places.get(hit.path)?.() ?? [], attempts[0] ?? record),
    };
    briefed.push({ ...brief(hit.verdict, await conditions.of(record)), row, tried: attempts[0]?.reasoning ?? '' });
  }
  const clashes: Clash[] = [];
  for (const group of grouped(briefed.sort((a, b) => newestFirst(a.entry, b.entry)))) {
    const hits = group.map(({ row }) => row).reverse();
    const denying = hits.filter(({ denies }) => denies);
    // The branch's own verdicts are told among its decisions.
    if (denying.length === 0 && own.has(group[0].row.verdict.id)) continue;
    clashes.push({
      hits: [...denying, ...hits.filter(({ denies }) => !denies)] as Clash['hits'],
      tried: group[0].tried,
      stale_reason: group[0].explanation,
      only_on: hits.some(({ verdict }) => verdict.origin === base.revision) ? base.revision : '',
      reopened_by: hits.map(({ verdict }) => reopeners.get(verdict.id)).find(Boolean) ?? '',
      by_revert: denying.length > 0 && denying.every(({ path, verdict }) => rollbacks.excuse(path, verdict)),
    });
  }
  return clashes;
}

/**
 * A verdict is often logged while its file or symbol is being written: "no Redis in here". So one from the branch
 * itself is defied only by what it ruled out, and not by a mere edit, or by an addition that it knew of.
 */
const defiesOwn = ({ why, verdict }: Hit): boolean =>
  why.startsWith('brings back') || (why.startsWith('adds') && !verdict.record.saw?.length);

type Place = [text: string, line: number];

/** The lines that an edit adds and the file did not have, each with its number. */
function freshLines(edit: Edit): Place[] {
  const old = new Set(linesOf(edit.before()));
  const fresh = new Set(edit.added.filter((line) => !old.has(line)));
  return linesOf(edit.after()).flatMap((text, at): Place[] => (fresh.delete(text) ? [[text, at + 1]] : []));
}

function lineOf(fresh: readonly Place[], { diff = '' }: Event): number {
  const tried = new Set(linesOf(diff));
  return (fresh.find(([text]) => tried.has(`+${text}`)) ?? fresh[0])?.[1] ?? 1;
}
