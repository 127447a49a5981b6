// Recorded text stays text in the comment, the annotations and the terminal.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { annotations } from '../../src/cli/review/annotations.ts';
import { toComment } from '../../src/cli/review/markdown.ts';
import { terminalBlocks } from '../../src/cli/review/terminal.ts';
import { toRow } from '../../src/recall/rows.ts';
import { seeded } from '../helpers/random.ts';
import { CLI } from '../helpers/sandbox.ts';
import { CACHED, scene } from './scene.ts';

const markdown = new MarkdownIt({ html: true, linkify: true });
const PIECES = [
  ...['@someone', '@org/team', '#12', '![x](https://example.com/x.png)', '<img src=x>', 'www.example.com', '[a]: b'],
  ...['</details>', '<!--', '-->', '&#64;someone', '\n\n# Heading\n', '\n/close\n', '\n```\n', '| a |\n|---|', '**'],
  ...['`', '``', '`'.repeat(90), '\\', ' ', '\r', '\u2028', '\u202e', '\x1b[2J', '\n::error::x', '%0A', '漢字'],
];

/** A review with `count` things in each list, and `text()` wherever recorded text goes. */
function reviewOf(text, count = 1, hitCount = 1) {
  const list = (make, length = count) => Array.from({ length }, make);
  const fields = 'id timestamp entity_path change_type reasoning constraint stale_when expires_when git_commit';
  const row = () => toRow({ record: Object.fromEntries(fields.split(' ').map((name) => [name, text()])), stored: {} });
  const clash = (denies) => ({
    hits: list(() => ({ verdict: row(), denies, why: text(), path: text(), line: 1 }), hitCount),
    tried: text(),
    only_on: text(),
    stale_reason: text(),
    by_revert: false,
  });
  return {
    folder: text(),
    added: list(row),
    reopened: list(() => ({ supersede: row(), verdict: row() })),
    defied: list(() => clash(true)),
    nearby: list(() => clash(false)),
    fired: list(() => ({ ...row(), stale_reason: text() })),
    lost: list(() => ({ ...row(), status: 'lost', by_revert: false })),
    tombstoned: list(text),
    unlogged: list(text),
    failed: ['lost'],
  };
}

const hostile = (seed) => {
  const random = seeded(seed);
  return () => ['', 'x', ''].map((middle) => middle + random.pick(PIECES) + random.pick(PIECES)).join('');
};

test('outside code, the rendered comment is the same whatever was recorded', () => {
  const layout = (review) =>
    markdown
      .render(toComment(review).body)
      .replace(/^<!-- selvedge-review [^\s<>]+ -->\n/, '')
      .replace(/<code[^>]*>[^<]*<\/code>/g, '<code/>');
  let number = 0;
  const expected = layout(reviewOf(() => `Harmless text ${number++}.`));
  assert.match(expected, /<h4>.*Goes against.*<details>/s);
  assert.doesNotMatch(expected, /Harmless/);
  for (let seed = 0; seed < 150; seed++) assert.equal(layout(reviewOf(hostile(seed))), expected, `seed ${seed}`);
});

test('a reason is quoted as it was written', () => {
  const { body } = toComment(reviewOf(() => '`a_b` <b> @c & *d*'));
  assert.ok(markdown.render(body).includes('<code>`a_b` &lt;b&gt; @c &amp; *d*</code>'));
});

test("a huge review fits the host's limit, and says what it left out", () => {
  let number = 0;
  for (const piece of ['word ', '漢', '\x07']) {
    const { body } = toComment({ ...reviewOf(() => number++ + piece.repeat(700), 70, 3), folder: '' });
    assert.ok(Buffer.byteLength(body) <= 65_536, piece);
    assert.match(body, /Goes against.*and \d+ more: see `selvedge review --all`/s);
  }
});

test('no recorded text starts a workflow command or reaches a terminal as a control', () => {
  for (let seed = 0; seed < 100; seed++) {
    const review = reviewOf(hostile(seed));
    const { folder, lost, defied, unlogged, failed } = review;
    const lines = annotations({ folder, lost, defied, unlogged, failed }, 'log.jsonl');
    assert.equal(lines.length, 3);
    for (const line of lines) assert.match(line, /^::(error|warning|notice) file=[^,:\n]+(,line=1)?,title=[^,:]+::.*$/);
    assert.doesNotMatch([...lines, ...terminalBlocks(review, true).flat()].join(''), /[\p{Cc}\p{Bidi_Control}]/u);
  }
});

test('annotations name files from the top of the repository, and only what fails is an error', async () => {
  const { repo, branch } = await scene({ folder: 'shop' });
  branch();
  repo.commit('Cache', { 'src/price.ts': CACHED['src/price.ts'] });
  const { status, stdout } = repo.cli('audit', '--format', 'github', '--fail-on', 'defied');
  assert.equal(status, 1);
  assert.deepEqual(stdout.match(/^::.*(?=,title)/gm), [
    '::error file=shop/src/price.ts,line=2',
    '::notice file=shop/src/price.ts',
  ]);
  assert.match(repo.cli('audit', '--format', 'github').stdout, /^::warning file=shop/);
  assert.equal(repo.cli('audit', '--format', 'xml').status, 2);
});

test('the printed commands work on names that a shell would act on', async () => {
  const { repo, log, branch } = await scene({ reverted: false });
  const names = ['-x.sql', "it's $(touch ran).sql"];
  for (const name of names) await log(name, 'reject');
  repo.commit('Decide');
  branch();
  repo.commit('Write', Object.fromEntries(names.map((name) => [name, 'select 1;\n'])));
  const commands = repo.cli('pr-comment').stdout.match(/selvedge supersede .*/g);
  assert.equal(commands.length, 2);
  repo.run('bash', ['-ec', `selvedge() { node "$0" "$@"; }\n${commands.join('\n')}`, CLI]);
  assert.deepEqual(repo.json('audit').defied, []);
  assert.throws(() => repo.read('ran'));
});
