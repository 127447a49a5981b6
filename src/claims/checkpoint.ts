// Recording claims.
import { withoutEmpty } from '../common/json.ts';
import { validate } from '../generated/tools/checkpoint.check.js';
import type { CheckpointInput } from '../generated/tools/checkpoint.ts';
import { checkInput, storeInSameClone } from '../operations/input.ts';
import { type Answer, read } from '../operations/reading.ts';
import { write } from '../operations/writing.ts';
import { type CheckpointFields, isCheckpoint } from '../record/checkpoint.ts';
import { SelvedgeError } from '../record/error.ts';
import { maskSecrets } from '../record/secrets.ts';
import type { Store } from '../store/locate.ts';
import { draftCheckpoint, type SkippedFact } from './draft.ts';
import { type ResumedClaim, toResumedClaims } from './resume.ts';
import { currentSession, currentTask } from './task.ts';
import { TaskView } from './task-view.ts';
import { lookAtTree } from './verdicts.ts';

export type { CheckpointInput, SkippedFact };

export interface Checkpointed {
  /** False when there was nothing new to say. */
  written: boolean;
  id?: string;
  task: string;
  /** These three lists have each claim as it reads after the write. */
  claims: ResumedClaim[];
  reaffirmed: ResumedClaim[];
  withdrawn: ResumedClaim[];
  skipped: SkippedFact[];
  /** The file to commit, as an absolute path. */
  file?: string;
}

/** Appends one checkpoint, whole or not at all. Bad input throws, and nothing is written. */
export async function checkpoint(startStore: Store, input: CheckpointInput): Promise<Answer<Checkpointed>> {
  checkInput(validate, input);
  const { claims = [], reaffirm = [], withdraw = [] } = input;
  if (claims.length + reaffirm.length + withdraw.length === 0 && input.next === undefined) {
    throw new SelvedgeError('bad_input', 'The checkpoint is empty. Give a fact, an open item or the next action.');
  }
  const store = input.workspace ? storeInSameClone(startStore, input.workspace) : startStore;
  const task = await currentTask(store, input.task);
  const hasEvidence =
    reaffirm.length + withdraw.length > 0 || claims.some(({ evidence, paths }) => evidence?.length || paths?.length);
  const tree = hasEvidence ? await lookAtTree(store) : '';

  let skipped: SkippedFact[] = [];
  const { result, warnings } = await write(store, async ({ records, settings, warnings }) => {
    const view = new TaskView(store, records, task);
    const patterns = settings.redaction_patterns;
    const drafted = await draftCheckpoint(
      { store, view, tree, isElsewhere: store.dir !== startStore.dir, patterns, warnings },
      input,
    );
    skipped = drafted.skipped;
    const { runs, ...said } = drafted.body;
    if (Object.values(said).every((list) => list.length === 0)) return [];
    const [agent, session_id] = [input.agent ?? '', currentSession(store, input.session)].map(
      (name) => maskSecrets(name, patterns).text,
    );
    return [withoutEmpty<CheckpointFields>({ kind: 'checkpoint', ...said, task, runs, agent, session_id })];
  });
  const [record] = result.records;
  if (!record || !isCheckpoint(record))
    return { result: { written: false, task, claims: [], reaffirmed: [], withdrawn: [], skipped }, warnings };

  const after = await read(store, 'branch', async ({ records }) => {
    const view = new TaskView(store, records, task);
    const rows = (ids: string[] = []) =>
      toResumedClaims(
        store,
        view,
        tree,
        ids.flatMap((id) => view.all.byId.get(id) ?? []),
      );
    return {
      claims: await rows(record.claims?.map(({ id }) => id)),
      reaffirmed: await rows(record.reaffirms?.map(({ claim }) => claim)),
      withdrawn: await rows(record.withdraws?.map(({ claim }) => claim)),
    };
  });
  return { result: { written: true, id: record.id, task, ...after.result, skipped, file: result.file }, warnings };
}

export interface DecideInput extends Pick<CheckpointInput, 'task' | 'session' | 'agent' | 'workspace'> {
  text: string;
  rationale: string;
  supersedes?: string[];
  evidence?: string[];
}

/** Appends a checkpoint of one decision, which is in force until it is superseded or withdrawn. */
export function decide(store: Store, input: DecideInput): Promise<Answer<Checkpointed>> {
  const { text, rationale, supersedes, evidence, task, session, agent, workspace } = input;
  return checkpoint(store, {
    claims: [{ type: 'decision', text, rationale, supersedes, evidence }],
    task,
    session,
    agent,
    workspace,
  });
}
