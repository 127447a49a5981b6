// The named checks of `verify`, each a pure function of the evidence.
import {
  describeFinding,
  describeLine,
  describeRecord,
  type Finding,
  type FindingCode,
  namesOf,
} from '../../chain/check.ts';
import { counted } from '../../common/wording.ts';
import { DAMAGE_TEXT } from '../../record/line.ts';
import type { LostRecord } from '../history/lost.ts';
import type { Evidence, Place } from './evidence.ts';

export type Status = 'PASS' | 'WARN' | 'FAIL' | 'INFO';

/** One thing that is wrong. It has the fields that are known of the line or record at fault. */
export interface Problem extends Partial<Omit<Finding, 'code' | 'outside'>> {
  code: string;
  status: 'WARN' | 'FAIL';
  message: string;
  /** What to do about it. */
  next: string;
}

export interface Check {
  id: string;
  /** A `must_fail` check fails the run when its status is FAIL; with `strict`, so does a `should_warn` one at WARN. */
  tier: 'must_fail' | 'should_warn';
  status: Status;
  detail: string;
  /** On the `anchor` check: how many records the anchor does not cover. */
  unanchored?: number;
  /** How many problems it found. */
  count: number;
  /** The first of them, failures before warnings. */
  findings: Problem[];
}

const MAX_FINDINGS = 100;
const REPAIR = 'Run: selvedge repair';
const RESTORED_BY_WRITING = 'No action is needed: the next write restores it.';

export function toCheck(id: string, tier: Check['tier'], problems: Problem[], passed: string): Check {
  const findings = ['FAIL', 'WARN'].flatMap((level) => problems.filter(({ status }) => status === level));
  const [first] = findings;
  const more = findings.length > 1 ? ` (and ${findings.length - 1} more)` : '';
  return {
    id,
    tier,
    status: first?.status ?? 'PASS',
    detail: first ? `${first.message}${more}. ${first.next}` : passed,
    count: findings.length,
    findings: findings.slice(0, MAX_FINDINGS),
  };
}

const skipped = (id: string, tier: Check['tier']): Check => ({
  ...toCheck(id, tier, [], 'Not checked: the store is not in a git repository.'),
  status: 'INFO',
});

function toProblem({ outside, ...finding }: Finding, status: Problem['status'], next: string, remark = ''): Problem {
  return { ...finding, status, message: describeFinding(finding) + remark, next };
}

const withCode = ({ chain }: Evidence, ...codes: string[]): Finding[] =>
  chain.findings.filter(({ code }) => codes.includes(code));

const warningsFor = (evidence: Evidence, code: FindingCode, next: string): Problem[] =>
  withCode(evidence, code).map((finding) => toProblem(finding, 'WARN', next));

const placed = (place: Place, code: string, what: string, next: string): Problem => ({
  ...place,
  code,
  status: 'WARN',
  message: `${describeLine(place)} ${what}`,
  next,
});

export function logReadable(evidence: Evidence): Check {
  const damaged = withCode(evidence, ...Object.keys(DAMAGE_TEXT)).map((finding) => toProblem(finding, 'FAIL', REPAIR));
  const next = evidence.lost.length > 0 ? REPAIR : 'Run this in a project that has one, or run: selvedge init';
  const absent: Problem = { code: 'no_log', status: 'FAIL', message: 'There is no Selvedge log here', next };
  return toCheck('log_readable', 'must_fail', evidence.hasLog ? damaged : [absent], 'Every line is a record.');
}

export function chainIntact(evidence: Evidence): Check {
  const lost = new Map(evidence.lost.map((loss) => [loss.record.hash, loss]));
  const judge = (finding: Finding): Problem => {
    const parent = (finding.code === 'missing_parent' && finding.edge?.parent) || undefined;
    const loss = parent && lost.get(parent);
    if (loss) {
      const remark = ` (seq ${loss.record.seq})`;
      return loss.reverted
        ? toProblem(finding, 'WARN', RESTORED_BY_WRITING, remark)
        : toProblem(finding, 'FAIL', REPAIR, remark);
    }
    if (parent && evidence.elsewhere.has(parent))
      return toProblem(
        finding,
        'WARN',
        'No action is needed: the next write grafts it.',
        '; it stayed on another branch',
      );
    if (parent && finding.outside && finding.file !== 'log.jsonl')
      return toProblem(
        finding,
        'WARN',
        'No action is needed: selvedge fold grafts it.',
        '; its file may have been cherry-picked',
      );
    const remark = parent && finding.seq && finding.seq > 1 ? ` (seq ${finding.seq - 1} or earlier)` : '';
    return toProblem(finding, 'FAIL', REPAIR, remark);
  };
  const problems = withCode(evidence, 'edited', 'missing_parent', 'parent_below', 'wrong_seq').map(judge);
  return toCheck(
    'chain_intact',
    'must_fail',
    problems,
    `Hashes and parents match for ${counted(evidence.chain.records, 'record')}.`,
  );
}

export function historyIntact({ isInGit, lost, gaps, scope }: Evidence): Check {
  if (!isInGit) return skipped('history_intact', 'must_fail');
  const check = toCheck('history_intact', 'must_fail', lost.map(lossProblem), `No record was lost ${scope}.`);
  const isPartial = check.status === 'PASS' && gaps.length > 0;
  return isPartial
    ? { ...check, status: 'WARN', detail: 'No record was lost in the part of history that is here.' }
    : check;
}

function lossProblem({ record, commit, removedBy, reverted }: LostRecord): Problem {
  const names = namesOf(record);
  const fate = reverted
    ? `was removed by a git revert${removedBy ? ` (${short(removedBy)})` : ''}`
    : `is in commit ${short(commit)} but not in the log${removedBy ? `, since ${short(removedBy)}` : ''}`;
  return {
    ...names,
    code: reverted ? 'reverted' : 'lost',
    status: reverted ? 'WARN' : 'FAIL',
    message: `A record (${describeRecord(names)}) ${fate}`,
    next: reverted ? RESTORED_BY_WRITING : REPAIR,
  };
}

export function historyComplete({ isInGit, gaps }: Evidence): Check {
  if (!isInGit) return skipped('history_complete', 'should_warn');
  const problems = gaps.map(
    ({ message, next }): Problem => ({ code: 'history_missing', status: 'WARN', message, next }),
  );
  return toCheck('history_complete', 'should_warn', problems, 'The clone has all of its history.');
}

export const chainCoverage = (evidence: Evidence): Check =>
  toCheck('chain_coverage', 'should_warn', warningsFor(evidence, 'unchained', REPAIR), 'Every record is chained.');

export function uniqueIds(evidence: Evidence): Check {
  const twins = warningsFor(evidence, 'twin', 'Compare the two with: selvedge show ID');
  return toCheck('unique_ids', 'should_warn', twins, 'No id has two meanings.');
}

export function knownFormat(evidence: Evidence): Check {
  const later = warningsFor(evidence, 'future', 'Upgrade Selvedge.');
  return toCheck('known_format', 'should_warn', later, 'This version can read every record.');
}

export function orphanChangesets({ loneChangesets }: Evidence): Check {
  const next = 'Give the rest of that change the same changeset id.';
  const lone = loneChangesets.map((place) => placed(place, 'lone_changeset', 'is alone in its changeset', next));
  return toCheck('orphan_changeset_id', 'should_warn', lone, 'No changeset has just one event.');
}

export function missingCommits({ isInGit, uncommitted }: Evidence): Check {
  if (!isInGit) return skipped('missing_git_commit', 'should_warn');
  const what = 'is over an hour old and in no commit';
  const late = uncommitted.map((place) => placed(place, 'uncommitted', what, 'Commit the .selvedge folder.'));
  return toCheck('missing_git_commit', 'should_warn', late, 'No event has waited over an hour for a commit.');
}

const short = (commit: string): string => commit.slice(0, 7);
