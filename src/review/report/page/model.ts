// The report's data, linked up, and the search over it.
import type { ReportData, ReportEntity, ReportEvent, ReportReview } from '../data.ts';

export interface Step extends ReportEvent {
  /** The revert that closed it. */
  closer?: Step;
  /** The supersede that lifted it. */
  lifter?: Step;
  /** What it closed or lifted. */
  causes?: Step[];
  review?: ReportReview;
  /** Everything that a search can find, in lower case. Made by the first search. */
  haystack?: string;
}

export interface Entity extends ReportEntity {
  /** Newest first. */
  steps: Step[];
  hasStanding: boolean;
  hasDecision: boolean;
  /** Its best place in the review queue. */
  urgency: number;
}

export interface Model extends ReportData {
  events: Step[];
  entities: Entity[];
  byId: Map<string, Step>;
}

export type Kind = 'change' | 'verdict' | 'supersede';

export const kindOf = ({ type }: Step): Kind =>
  type === 'reject' || type === 'revert' ? 'verdict' : type === 'supersede' ? 'supersede' : 'change';

export const entityOf = (model: Model, step: Step): Entity => model.entities[step.entity] as Entity;

export const NOT_QUEUED = Number.MAX_SAFE_INTEGER;

export function toModel(data: ReportData): Model {
  const entities = data.entities.map(({ path, state }): Entity => {
    return { path, state, steps: [], hasStanding: false, hasDecision: false, urgency: NOT_QUEUED };
  });
  const model: Model = { ...data, entities, byId: new Map() };
  // Of twins, the verdict is the one that links mean.
  for (const step of model.events) if (step.stands || !model.byId.has(step.id)) model.byId.set(step.id, step);
  for (const step of model.events) {
    const entity = entityOf(model, step);
    entity.steps.push(step);
    entity.hasStanding ||= step.stands === true;
    entity.hasDecision ||= kindOf(step) !== 'change';
    link(step, model.byId);
    // A supersede that was logged on the table or folder above belongs to the verdict's story too.
    const lifted = kindOf(step) === 'supersede' ? step.causes?.[0] : undefined;
    if (lifted && lifted.entity !== step.entity) entityOf(model, lifted).steps.push(step);
  }
  data.review.forEach((review, rank) => {
    const step = model.byId.get(review.id);
    if (!step) return;
    step.review = review;
    const entity = entityOf(model, step);
    entity.urgency = Math.min(entity.urgency, rank);
  });
  return model;
}

function link(step: Step, byId: Map<string, Step>): void {
  const ids = step.supersedes ? [step.supersedes] : step.closes;
  step.causes = ids?.flatMap((id) => byId.get(id) ?? []);
  for (const cause of step.causes ?? []) cause[step.supersedes ? 'lifter' : 'closer'] ??= step;
}

/** A step with the attempt, the verdict and the supersede that belong to it. */
export function storyAround(step: Step): Step[] {
  const verdict = step.closer ?? (step.supersedes ? step.causes?.[0] : undefined) ?? step;
  return [step, verdict, verdict.causes?.[0], verdict.lifter].filter((each) => each !== undefined);
}

export const VIEWS = {
  '': ['All', () => true],
  standing: ['Standing', (entity) => entity.hasStanding],
  review: ['To review', (entity) => entity.urgency !== NOT_QUEUED],
  reopened: ['Re-opened', (entity) => entity.state === 'reopened'],
} satisfies Record<string, [label: string, test: (entity: Entity) => boolean]>;

/** Empty means any. It is kept in the address, so that a view can be linked to. */
export const NO_QUERY = { q: '', view: '', agent: '', type: '', from: '', to: '' };
export type Query = typeof NO_QUERY;

export const wordsOf = ({ q }: Query): string[] => q.toLowerCase().split(/\s+/).filter(Boolean);

export interface Match {
  entity: Entity;
  /** The steps that match, newest first. */
  steps: Step[];
}

export const DAY = 86_400_000;

/** Entities with an event that passes every filter. The one that is named in full leads, then those with decisions. */
export function search(model: Model, query: Query): Match[] {
  const words = wordsOf(query);
  const from = Date.parse(query.from) || -Infinity;
  const until = Date.parse(query.to) + DAY || Infinity;
  const [, isInView] = Object.hasOwn(VIEWS, query.view) ? VIEWS[query.view as keyof typeof VIEWS] : VIEWS[''];
  const matches: Match[] = [];
  for (const entity of model.entities) {
    if (!isInView(entity)) continue;
    const path = entity.path.toLowerCase();
    const wanted = words.filter((word) => !path.includes(word));
    const steps = entity.steps.filter(
      (step) =>
        step.time >= from &&
        step.time < until &&
        (!query.agent || step.agent === query.agent) &&
        (!query.type || step.type === query.type) &&
        wanted.every((word) => haystackOf(step).includes(word)),
    );
    if (steps.length > 0) matches.push({ entity, steps });
  }
  const named = query.q.trim();
  const rank = ({ entity }: Match): number =>
    entity.path === named ? -1 : query.view === 'review' ? entity.urgency : Number(!entity.hasDecision);
  return matches.sort((a, b) => rank(a) - rank(b));
}

/** Only a supersede can be in two timelines. A set of all events would cost more than the search. */
export function countEvents(matches: Match[]): number {
  const supersedes = new Set<Step>();
  let others = 0;
  for (const { steps } of matches) {
    for (const step of steps) {
      if (step.supersedes) supersedes.add(step);
      else others++;
    }
  }
  return others + supersedes.size;
}

function haystackOf(step: Step): string {
  const { why, diff, agent, commit, project, changeset, id, facts } = step;
  step.haystack ??= [why, diff, agent, commit, project, changeset, id, facts?.map(([, value]) => value)]
    .join('\n')
    .toLowerCase();
  return step.haystack;
}
