// What one architecture decision record says, in the layout of MADR (2 to 4) or of Michael Nygard.

export interface Adr {
  title: string;
  /** The first paragraph of the status, with its links. */
  status: string;
  date: string;
  context: string;
  decision: string;
  consequences: string;
  /** The option that was chosen, as the outcome words it. */
  choice?: string;
  /** The options that were not. Undefined when there are options, but none can be told to be the chosen one. */
  losers: { name: string; drawbacks: string[] }[] | undefined;
  /** The text after each "Supersedes". */
  supersedes: string[];
}

interface Section {
  level: number;
  heading: string;
  /** Its own lines, less code blocks. */
  lines: string[];
  children: Section[];
}

/** Undefined for a page that records no decision, such as an index. */
export function readAdr(markdown: string): Adr | undefined {
  const [frontMatter, ...sections] = outline(markdown) as [Section, ...Section[]];
  const find = (heading: RegExp): Section | undefined =>
    sections.slice(1).find((section) => heading.test(withoutMarkup(section.heading)));
  const [top] = sections;
  const outcome = find(/^decisions?( outcome)?:?$/i);
  if (!top || !outcome) return undefined;
  const field = (name: string): string => {
    const line = new RegExp(`^[ \\t|*+_-]*${name}[*_ ]*[:|][*_ \\t]*["']?(.*)`, 'im').exec(
      [...frontMatter.lines, ...top.lines].join('\n'),
    );
    return (line?.[1] ?? textOf(find(new RegExp(`^${name}:?$`, 'i')))).replace(/["'| ]{1,9}$/, '').trim();
  };
  const decision = textOf(outcome);
  const choice = /^[*_ -]*chosen (?:option|alternative)s?[*_ ]*:?[*_\s]*(.{1,1000})/im.exec(decision)?.[1];
  const details = find(/^pros (and|&) cons/i)?.children ?? [];
  const considered = find(/^(considered (options|alternatives)|(options|alternatives)( considered)?):?$/i);
  const listed = bullets(considered?.lines ?? []);
  const described = [...details, ...(considered?.children ?? [])];
  const options = (listed.length > 0 ? listed : described.map(({ heading }) => heading))
    .slice(0, MAX_OPTIONS)
    .map((name) => withoutMarkup(name.slice(0, 1000)));
  const chosen = choice === undefined ? [] : chosenNames(choice);
  // Nygard's layout has no chosen option: what it lists as alternatives are the ones that lost.
  const areAllLosers = choice === undefined && /^alternatives/i.test(withoutMarkup(considered?.heading ?? ''));
  const winners =
    choice === undefined
      ? closest(decision.split('\n', 1)[0] ?? '', options)
      : chosen.flatMap((name) => closest(name, options));
  const headings = described.slice(0, MAX_OPTIONS).map(({ heading }) => withoutMarkup(heading));
  const drawbacksOf = (name: string): string[] => {
    const [heading] = closest(name, headings);
    const isOwn = heading !== undefined && closest(heading, options)[0] === name;
    return isOwn ? drawbacks(described[headings.indexOf(heading)] as Section) : [];
  };
  return {
    title: withoutMarkup(top.heading).replace(/^(adr[ -]?\d+[.:]?|\d+[.:])[ –—-]+/i, ''),
    status: field('status'),
    date: field('date'),
    context: textOf(find(/^context/i)),
    decision,
    consequences: textOf(find(/^consequences/i)),
    choice: chosen.join(' and ') || undefined,
    losers:
      winners.length > 0 || options.length === 0 || areAllLosers
        ? [...new Set(options)]
            .filter((name) => areAllLosers || !winners.includes(name))
            .map((name) => ({ name, drawbacks: drawbacksOf(name) }))
        : undefined,
    supersedes: [frontMatter, ...sections].flatMap(({ lines }) =>
      lines.flatMap((line) => /^[ *_-]*(?:status:[^,;]*[,;] *)?super[sc]edes\b(.*)/i.exec(line)?.[1] ?? []),
    ),
  };
}

const MAX_OPTIONS = 100;

/** Every section in order, after one for what stands above the first heading. */
function outline(markdown: string): Section[] {
  const [, frontMatter = '', body = ''] = /^\s*(---[ \t]*\n.*?\n---[ \t]*\n)?(.*)/s.exec(markdown) ?? [];
  const sections: Section[] = [{ level: 0, heading: '', lines: frontMatter.split('\n'), children: [] }];
  const open = [...sections];
  let fence: string | undefined;
  for (const line of body.replace(/<!--.*?(-->|$)/gs, '').split('\n')) {
    const current = sections.at(-1) as Section;
    const mark = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    if (fence || mark) {
      fence = !fence ? mark : mark?.startsWith(fence) ? undefined : fence;
      continue;
    }
    const [, hashes, text = ''] = /^ {0,3}(#{1,6})\s+(.*)/.exec(line) ?? [];
    const isUnderline = /^(={3,}|-{3,})\s*$/.test(line) && /^[^\s*+-]/.test(current.lines.at(-1) ?? '');
    if (!hashes && !isUnderline) {
      current.lines.push(line.trimEnd());
      continue;
    }
    const level = hashes?.length ?? (line.startsWith('=') ? 1 : 2);
    const section = {
      level,
      heading: (hashes ? text : (current.lines.pop() ?? '')).slice(0, 1000).replace(/ #+ *$/, ''),
      lines: [],
      children: [],
    };
    while ((open.at(-1) as Section).level >= level) open.pop();
    open.at(-1)?.children.push(section);
    open.push(section);
    sections.push(section);
  }
  return sections;
}

const textOf = (section: Section | undefined): string =>
  section?.lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim() ?? '';

/** Without links, emphasis and code marks. */
export const withoutMarkup = (text: string): string =>
  text
    .replace(/!?\[([^\][]*)\]\([^()]*\)/g, '$1')
    .replace(/\*\*|`/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** The outermost list items, each with the lines that continue it. */
function bullets(lines: readonly string[]): string[] {
  const items: string[] = [];
  let indent: number | undefined;
  let isOpen = false;
  for (const line of lines) {
    const [, spaces, text = ''] = /^(\s*)(?:[*+-]|\d+[.)])\s+(.*)/.exec(line) ?? [];
    indent ??= spaces?.length;
    if (spaces !== undefined) isOpen = spaces.length <= (indent ?? 0) && items.push(text) > 0;
    else if (line === '') isOpen = false;
    else if (isOpen) items.push(`${items.pop()} ${line.trim()}`);
  }
  return items;
}

/** Its "Bad, because" points. Where no point is marked good or bad, all that it says of the option. */
function drawbacks(option: Section): string[] {
  const cons = option.children.filter(({ heading }) =>
    /^(cons|disadvantages|drawbacks)\b/i.test(withoutMarkup(heading)),
  );
  if (cons.length > 0) return cons.flatMap(({ lines }) => bullets(lines)).map(withoutMarkup);
  const points = [option, ...option.children].flatMap(({ lines }) => bullets(lines)).map(withoutMarkup);
  if (points.some((point) => /^(good|bad|neutral|pro|con)[,:]/i.test(point)))
    return points.filter((point) => /^(bad|con)[,:]/i.test(point));
  const own = bullets(option.lines).map(withoutMarkup);
  return (own.length > 0 ? own : [withoutMarkup(textOf(option))]).filter(Boolean).map((point) => `Noted: ${point}`);
}

/** From what follows "Chosen option:". */
function chosenNames(choice: string): string[] {
  const quoted =
    /^["'“‘](.+?)["'”’][*_]*(?=[,.:;]? +because\b|[,.:;]?$)/i.exec(choice) ?? /^["'“‘](.+?)["'”’][,.]/.exec(choice);
  const several = /^["“]/.test(choice) ? quoted?.[1]?.split(/["”](?:,|,? and| \+) ["“]/) : quoted?.slice(1);
  const names = several ?? choice.split(/,? because\b|\.(?: |$)/i, 1);
  return names.map(withoutMarkup);
}

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+[+#]*/gu));

/**
 * The candidates that a name means: the one most like it, and any other that it spells out in full, as in "A with B".
 * None if it is like none, or like two equally.
 */
function closest(name: string, candidates: readonly string[]): string[] {
  if (candidates.includes(name)) return [name];
  const words = wordsOf(name);
  const scored = candidates
    .map((candidate) => {
      // What follows a dash describes the option, and so does a parenthesis that the name leaves out.
      const own = wordsOf(candidate.split(name.includes('(') ? / [–—-] / : / [–—-] | \(/, 1)[0] ?? '');
      const shared = [...own].filter((word) => words.has(word));
      const isContained = shared.length > 0 && shared.length === Math.min(own.size, words.size);
      return {
        candidate,
        shared,
        isSpelled: isContained && shared.length === own.size,
        isContained,
        score: (2 * shared.length) / (own.size + words.size || 1),
      };
    })
    .filter(({ score, isContained }) => isContained || score >= 0.4)
    .sort((a, b) => b.score - a.score);
  const [best, second] = scored;
  if (!best || (best.score === second?.score && !(best.isSpelled && second.isSpelled))) return [];
  return scored
    .filter((other) => other === best || (other.isSpelled && other.shared.some((word) => !best.shared.includes(word))))
    .map(({ candidate }) => candidate);
}
