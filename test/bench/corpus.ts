// Seeded logs to time against. One entity for every five records, 4% verdicts, links as a writer would make them.
//   plain: about 650 bytes a record, one line of history.
//   rough: long diffs, non-ASCII text, a tenth of all events on one entity, and a merge every 40 records or so.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { link } from '../../src/chain/link.ts';
import { EVENT_FIELDS } from '../../src/record/draft.ts';
import { derivedId } from '../../src/record/hash.ts';
import { formatLine } from '../../src/record/line.ts';
import { seeded } from '../helpers/random.ts';
import { gitRepo } from '../helpers/sandbox.ts';

const COMMON =
  `the a to of and for in with because so we it is not this that on when after before request user cache error
  retry timeout session token query index table column slow memory lock queue worker schema migration payment order`.split(
    /\s+/,
  );
const SYLLABLES = 'ba ce di fo gu ha je ki lo mu na pe qui ro su ta ve wi xo zu bran clen dris flom grut'.split(' ');
const FOREIGN = ['キャッシュを無効にする', '数据库连接池', 'очередь задач', 'größere Schlüssel', '결제 재시도', '🔥'];
const SPAN = 730 * 86_400_000;
export const HOT_PATH = 'src/core/router.ts';

const rareWord = (rank) =>
  [rank % 25, Math.floor(rank / 25) % 25, Math.floor(rank / 625) % 25].map((at) => SYLLABLES[at]).join('');

function entityFor(number) {
  const name = rareWord(number % 15_625) + (number >= 15_625 ? Math.floor(number / 15_625) : '');
  const file = `src/${rareWord(number % 97)}/${name}.ts`;
  if (number % 10 < 5) return { entity_path: file, entity_type: 'file' };
  if (number % 10 < 7) return { entity_path: `${file}::load`, entity_type: 'function' };
  if (number % 10 < 9) return { entity_path: `${rareWord(number % 211)}s.${name}`, entity_type: 'column' };
  return { entity_path: `deps/${name}`, entity_type: 'dependency' };
}

/** The events of a corpus, oldest first, without chain fields. */
export function* events(kind, size, seed = 1) {
  const random = seeded(seed);
  const isRough = kind === 'rough';
  const word = () => (random.chance(0.55) ? random.pick(COMMON) : rareWord(Math.floor(8000 ** random.next())));
  const sentence = (count) =>
    Array.from({ length: count }, () => (isRough && random.chance(0.1) ? random.pick(FOREIGN) : word())).join(' ');
  const code = (lines) =>
    Array.from({ length: lines }, () => `+  const ${word()}_${random.below(999)} = ${word()}(${word()});`).join('\n');
  const open = new Map();
  const standing = [];
  const start = Date.now() - SPAN;
  for (let number = 0; number < size; number++) {
    const entity =
      isRough && random.chance(0.1)
        ? { entity_path: HOT_PATH, entity_type: 'file' }
        : entityFor(random.below(size / 5));
    const attempts = open.get(entity.entity_path) ?? open.set(entity.entity_path, []).get(entity.entity_path);
    const event = {
      change_type: attempts.length === 0 ? 'add' : 'modify',
      entity_path: entity.entity_path,
      reasoning: sentence(10 + random.below(12)),
      diff: code(isRough && random.chance(0.08) ? 20 + random.below(300) : 2),
      entity_type: entity.entity_type,
      agent: random.pick(['claude-code', 'codex', 'gemini']),
      changeset_id: `task-${Math.floor(number / 8)}`,
      timestamp: new Date(start + (SPAN * number) / size).toISOString(),
      id: derivedId(kind, String(seed), String(number)),
    };
    const roll = random.next();
    if (roll < 0.04) {
      const closed = random.chance(0.6) ? attempts.pop() : undefined;
      const saw = attempts.filter((attempt) => attempt.change_type === 'add').map((attempt) => attempt.id);
      Object.assign(
        event,
        closed ? { change_type: 'revert', closes: [closed.id] } : { change_type: 'reject' },
        saw.length > 0 && { saw },
      );
      Object.assign(
        event,
        random.pick([
          {},
          { stale_when: sentence(4) },
          { expires_when: `date:${new Date(start + 3 * SPAN * random.next()).toISOString()}` },
          { expires_when: `entity:${entityFor(random.below(size / 5)).entity_path}:changes` },
        ]),
      );
      standing.push(event);
    } else if (roll < 0.042 && standing.length > 0) {
      const [{ id, entity_path, entity_type }] = standing.splice(random.below(standing.length), 1);
      Object.assign(event, { change_type: 'supersede', supersedes: id, entity_path, entity_type });
    } else if (roll < 0.06 && attempts.length > 0) {
      event.change_type = 'remove';
      attempts.length = 0;
    } else {
      if (random.chance(0.01)) event.revisit_after = '1y';
      attempts.push({ change_type: event.change_type, id: event.id });
    }
    // In the order in which a writer puts the fields.
    yield Object.fromEntries(EVENT_FIELDS.flatMap((field) => (field in event ? [[field, event[field]]] : [])));
  }
}

/** A repository with the corpus committed, and some things to ask it about. */
export function buildCorpus(kind, size) {
  const repo = gitRepo();
  repo.json('init');
  const random = seeded(2);
  const sample = { reverts: [], rejects: [], hotPath: kind === 'rough' ? HOT_PATH : undefined };
  let text = '';
  let heads = [];
  let forkPoint;
  let otherSide;
  for (const event of events(kind, size)) {
    const record = link(event, heads);
    heads = [record];
    // Three marks in turn: the branches part, the second one starts, and they are merged.
    if (kind === 'rough' && random.chance(0.075)) {
      if (!forkPoint) forkPoint = record;
      else if (!otherSide) [otherSide, heads] = [record, [forkPoint]];
      else [heads, forkPoint, otherSide] = [[otherSide, record]];
    }
    if (event.change_type === 'revert' && event.entity_type === 'file') sample.reverts.push(event);
    if (event.change_type === 'reject') sample.rejects.push(event);
    if (event.change_type === 'supersede') {
      for (const list of ['reverts', 'rejects'])
        sample[list] = sample[list].filter(({ id }) => id !== event.supersedes);
    }
    text += `${formatLine(record)}\n`;
    if (text.length > 1 << 22) text = flush(repo, text);
  }
  flush(repo, text);
  repo.git('config', 'core.compression', '1');
  repo.git('config', 'gc.auto', '0');
  repo.commit('Add the corpus', { 'README.md': 'A corpus.\n' });
  return { repo, sample };
}

function flush(repo, text) {
  appendFileSync(join(repo.path, '.selvedge/log.jsonl'), text);
  return '';
}
