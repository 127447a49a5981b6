// Words that programmers use for one thing. An abbreviation that only cuts a word short, such as `cert`, needs no entry.
import { memoized, remember } from '../../common/collections.ts';
import { stem } from './words.ts';

const SYNONYMS = `macos darwin osx mac, windows win win32, postgres postgresql pg, kubernetes k8s, database db,
javascript js, typescript ts, python py, ssl tls, ipv6 ip6, ipv4 ip4, directory dir folder, environment env envvar,
dependency dep deps, filesystem fs, descriptor fd fds, argument arg parameter, message msg, package pkg, library lib,
variable var, error err exception failure, documentation doc docs readme, terminal tty console, callback handler
callable listener hook, configuration config cfg setting option flag, function func fn method, field attribute attr
property prop, string str text, integer int number num, boolean bool, list array vector, map dict dictionary, request
req, response res reply, connection conn, context ctx, temporary tmp, authentication auth login, repository repo,
regex regexp pattern, async asynchronous, sync synchronous, parallel concurrent, lock mutex, timeout deadline, test
spec, benchmark bench, color colour, behavior behaviour, command cmd, address addr, buffer buf, character char, image
img, statistics stats metrics, utility util helper, url uri link, size length len, null nil none undefined, crash
panic segfault, hang deadlock freeze, warning notice, reference ref mention, example sample demo, ci workflow, comment
docstring, whitespace space, typo spelling, cache memoize remember, delete remove drop strip rid, upgrade bump update,
raise throw, skip ignore omit exclude bypass, show display print output, check validate verify detect, store keep save
persist retain preserve write, clear reset, close shutdown, start begin launch startup, stop halt abort cancel, limit
max maximum cap, min minimum, initialize init setup, wait sleep delay block, send emit, fetch download retrieve, load
read, split separate extract, merge combine join, sort order, copy clone duplicate, convert cast coerce, refactor
restructure reorganize rewrite rework, clean cleanup tidy, expose export public, allocate alloc malloc, increase raise
bigger, reduce decrease lower shrink less smaller, find search lookup locate, compile build, compute calculate derive
infer, respect honor honour, silence suppress hide quiet, pin lock, accept allow permit, forbid disallow refuse
prevent, replace swap switch migrate, pass forward propagate, restore recover, escape quote encode, fast faster speed
performance perf optimize quick efficient, lazy lazily defer, auto automatic, multiple several many, big large huge
long, small smaller tiny short, empty blank, invalid bad malformed, missing absent nonexistent, private internal, old
older legacy obsolete, unused unneeded unnecessary useless redundant, infinite endless forever, early earlier sooner,
last final trailing, twice double, builtin bundled vendored, constructor ctor, reuse share, timer timeout, process
subprocess, finish complete, continue resume, specify choose override, consistent uniform unify, immediately
instantly, truncate cut trim`;

/** Stemming the whole table would take as long as a search. A stem keeps its first letters. */
const byStart = new Map<string, { listed: string; group: string[] }[]>();
for (const group of SYNONYMS.split(/,\s/).map((words) => words.split(/\s/)))
  for (const listed of group) remember(byStart, listed.slice(0, 2), () => []).push({ listed, group });

const MAX_REMEMBERED_WORDS = 10_000;

/** The comparable words that mean what a comparable word does. */
export const synonymsOf = memoized(MAX_REMEMBERED_WORDS, (word: string): readonly string[] =>
  (byStart.get(word.slice(0, 2)) ?? []).flatMap(({ listed, group }) => (stem(listed) === word ? group.map(stem) : [])),
);
