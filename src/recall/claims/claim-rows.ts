// Claims as the log alone shows them, for search and show. Verdicts need the working tree.
import { withoutEmpty } from '../../common/json.ts';
import type { ClaimType, Run } from '../../record/checkpoint.ts';
import type { Records } from '../../record/records.ts';
import { type Label, labelsOf } from '../rows.ts';
import { type Affirmation, affirmationsOf, type Claim, claimWithId, isActive, readClaims } from './claims.ts';

export type ClaimStatus = 'active' | 'superseded' | 'withdrawn';
export type CitedRun = Pick<Run, 'name' | 'argv' | 'folder' | 'kind' | 'exit'>;

export interface ClaimRow {
  kind: 'claim';
  type: ClaimType;
  text: string;
  rationale?: string;
  status: ClaimStatus;
  paths?: string[];
  /** The runs that it cited last. */
  evidence?: CitedRun[];
  supersedes?: string[];
  superseded_by?: string[];
  withdraw_reason?: string;
  task: string;
  agent?: string;
  session_id?: string;
  timestamp?: string;
  id: string;
  /** The id of the record that holds it. */
  checkpoint: string;
  labels?: Label[];
}

/** The run for each citation; undefined for one that its checkpoint lacks. */
export const runsOf = ({ entry, evidence }: Affirmation): (Run | undefined)[] =>
  evidence.map(({ run }) => entry.record.runs?.find(({ name }) => name === run));

export const statusOfClaim = (claim: Claim): ClaimStatus =>
  isActive(claim) ? 'active' : claim.successors.length > 0 ? 'superseded' : 'withdrawn';

export const textOf = ({ statement }: Claim): string => statement.text || '[redacted]';

export const toCitedRuns = (affirmation: Affirmation): CitedRun[] =>
  runsOf(affirmation)
    .filter((run) => run !== undefined)
    .map(({ name, argv, folder, kind, exit }) => ({ name, argv: [...argv], ...(folder && { folder }), kind, exit }));

function toClaimRow(claim: Claim): ClaimRow {
  const { type, rationale, paths, supersedes, id } = structuredClone(claim.statement);
  const { task, agent, session_id, timestamp, id: checkpoint } = claim.entry.record;
  return withoutEmpty({
    kind: 'claim',
    type,
    text: textOf(claim),
    rationale,
    status: statusOfClaim(claim),
    paths,
    evidence: toCitedRuns(affirmationsOf(claim)[0]),
    supersedes,
    superseded_by: claim.successors.map(({ statement }) => statement.id),
    withdraw_reason: claim.withdrawal?.reason,
    task,
    agent,
    session_id,
    timestamp,
    id,
    checkpoint,
    labels: labelsOf(claim.entry),
  });
}

/** Claims of any task whose text, rationale or reason for withdrawal passes a test, newest first. */
export function searchClaims(records: Records, holdsQuery: (text: string) => boolean, limit: number): ClaimRow[] {
  const matches = ({ statement, withdrawal }: Claim): boolean =>
    [statement.text, statement.rationale, withdrawal?.reason].some((text) => text && holdsQuery(text));
  return [...readClaims(records).byId.values()].filter(matches).reverse().slice(0, limit).map(toClaimRow);
}

/** The claim with this id or a unique prefix of it, or undefined. */
export function findClaim(records: Records, typed: string): ClaimRow | undefined {
  const claim = claimWithId(readClaims(records), typed);
  return claim && toClaimRow(claim);
}
