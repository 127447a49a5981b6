// A folder of architecture decision records: each decision at adr/NAME, and each option that lost under it.
import { basename, dirname, extname } from 'node:path';
import type { EventInput } from '../../record/draft.ts';
import { derivedId } from '../../record/hash.ts';
import { readInstant, toTimestamp } from '../../record/time.ts';
import type { Store } from '../../store/locate.ts';
import type { ImportItem } from '../importing.ts';
import { type Adr, readAdr, withoutMarkup } from './adr-text.ts';
import { toIsoDate } from './dates.ts';
import { MiB, readEach, type Source, type SourceFile } from './files.ts';
import { firstCommits } from './first-commits.ts';
import { importedNames } from './moves.ts';

interface Filed extends Adr {
  file: SourceFile;
  /** The file's name without its extension. */
  stem: string;
  /** The name under which it was first imported. Its ids and entity paths come from that. */
  source: string;
}

const AGENT = 'adr-import';

export async function readAdrs(store: Store, files: readonly SourceFile[]): Promise<Source> {
  const items: ImportItem[] = [];
  const warnings: string[] = [];
  const adrs: Filed[] = [];
  for (const [file, text] of readEach(files, MiB, items)) {
    const stem = stemOf(file.path);
    const adr = /^(readme|index|(\d+-)?(adr[-_])?template(-bare|-minimal)*)$/i.test(stem) ? undefined : readAdr(text);
    if (!adr) items.push({ place: file.name, skipped: 'is an index, a template, or has no Decision section' });
    else if (/^\W*(draft|proposed)\b/i.test(adr.status) && !/accepted/i.test(adr.status))
      items.push({ place: file.name, skipped: 'is only proposed' });
    else adrs.push({ ...adr, file, stem, source: file.name });
  }
  const commits = await firstCommits(
    store,
    adrs.map(({ file }) => file),
    warnings,
  );
  const timeOf = (adr: Filed): number => statedTime(adr) ?? commits.get(adr.file)?.time ?? store.now();
  const successors = successorsIn(adrs);
  const moved = await importedNames(store, AGENT, new Map(adrs.map((adr) => [adr.file, eventsOf(adr)])), commits);
  for (const adr of adrs) adr.source = moved.get(adr.file) ?? adr.source;

  for (const adr of adrs) {
    const place = adr.file.name;
    if (!adr.losers)
      warnings.push(
        `${place}: Cannot tell which option was chosen, so none is recorded as rejected. Name it after "Chosen option:".`,
      );
    const common = { agent: AGENT, git_commit: commits.get(adr.file)?.id, timestamp: toTimestamp(timeOf(adr)) };
    const events = eventsOf(adr).map((event) => ({
      ...event,
      ...common,
      metadata: { source: adr.source, ...(adr.status && { status: withoutMarkup(adr.status) }) },
      id: derivedId('adr', adr.source, event.change_type, event.entity_path),
    }));
    for (const event of events) items.push({ place, event });

    const successor = successors.get(adr);
    if (!successor && !/super[sc]eded|deprecated|obsolete/i.test(adr.status)) continue;
    // Its rejections go with it: the next decision may be for one of them.
    for (const { id, entity_path } of events) {
      const event = {
        change_type: 'supersede',
        entity_path,
        supersedes: id,
        reasoning: successor
          ? `"${adr.title}" was superseded by "${successor.title}" (${pathOf(successor)}).`
          : `"${adr.title}" no longer holds: ${withoutMarkup(adr.status)}`,
        agent: common.agent,
        git_commit: successor && commits.get(successor.file)?.id,
        timestamp: toTimestamp(Math.max(timeOf(adr), timeOf(successor ?? adr))),
        id: derivedId('adr', 'supersede', id),
      };
      items.push({ place, event, linked: true });
    }
  }
  return { items, warnings };
}

const stemOf = (path: string): string => basename(path, extname(path));
const pathOf = ({ source }: Filed): string => `adr/${stemOf(source)}`;

function eventsOf(adr: Filed): EventInput[] {
  const { title, decision, context, consequences, choice, losers = [] } = adr;
  const parts = [
    `${title}.`,
    decision,
    context && `Context: ${context}`,
    consequences && `Consequences: ${consequences}`,
  ];
  const reasoning = parts.filter(Boolean).join('\n\n');
  // The proposal fell, which says nothing of its alternatives.
  if (/^\W*rejected/i.test(adr.status))
    return [{ change_type: 'reject', entity_path: pathOf(adr), reasoning: `Rejected: ${reasoning}` }];
  const taken = new Set<string>();
  const rejections = losers.map(({ name, drawbacks }) => {
    const words = name
      .toLowerCase()
      .replace(/<?https?:\S+/g, '')
      .split(/ [–—-] |: (?=.{40})/, 1)[0]
      ?.match(/[\p{L}\p{N}]+[+#]*/gu) ?? ['option'];
    let slug = words.slice(0, 8).join('-');
    for (let number = 2; taken.has(slug); number++) slug = `${words.slice(0, 8).join('-')}-${number}`;
    taken.add(slug);
    const stated =
      drawbacks.length > 0
        ? drawbacks.map((drawback) => `\n- ${drawback}`).join('')
        : ' The record states no drawback.';
    return {
      change_type: 'reject',
      entity_path: `${pathOf(adr)}/${slug}`,
      reasoning: `Rejected "${name}"${choice ? ` in favour of "${choice}"` : ''} (${title}).${stated}`,
    };
  });
  return [{ change_type: 'add', entity_path: pathOf(adr), reasoning }, ...rejections];
}

/** From its date field, else from a name such as 20200926-use-lunr. */
function statedTime({ date, stem }: Filed): number | undefined {
  const fromName = /^((?:19|20)\d\d)-?(\d\d)-?(\d\d)\D/.exec(stem)?.slice(1).join('-');
  return readInstant(toIsoDate(withoutMarkup(date)).slice(0, 10)) ?? readInstant(fromName ?? '');
}

/** Either record may say so: the old one "superseded by", or the new one "supersedes". */
function successorsIn(adrs: readonly Filed[]): Map<Filed, Filed> {
  const numberIn = (text: string): string => String(Number(/\d+/.exec(text)?.[0]));
  const key = ({ file }: Filed, name: string): string => `${dirname(file.path)}\n${name.toLowerCase()}`;
  const byName = new Map<string, Filed>();
  for (const adr of adrs) {
    byName.set(adr.stem.toLowerCase(), adr).set(key(adr, adr.stem), adr);
    if (/\d/.test(adr.stem)) byName.set(key(adr, numberIn(adr.stem)), adr);
  }
  const named = (from: Filed, text: string): Filed[] => {
    const stems = [...text.slice(0, 2000).matchAll(/([^\s/([]+)\.md\b/gi)].map(([, stem = '']) => stem.toLowerCase());
    const found =
      stems.length > 0
        ? stems.map((stem) => byName.get(key(from, stem)) ?? byName.get(stem))
        : [/^\W*(adr\W*)?\d/i.test(text) ? byName.get(key(from, numberIn(text))) : undefined];
    return found.filter((adr): adr is Filed => adr !== undefined && adr !== from);
  };
  const successors = new Map<Filed, Filed>();
  for (const adr of adrs) {
    for (const older of adr.supersedes.flatMap((text) => named(adr, text)))
      if (!/^\W*rejected/i.test(adr.status)) successors.set(older, adr);
    const [newer] = named(adr, /super[sc]eded(?:\W{0,3}by)?(.*)/i.exec(adr.status)?.[1] ?? '');
    if (newer) successors.set(adr, newer);
  }
  return successors;
}
