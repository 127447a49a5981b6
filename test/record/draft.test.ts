import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adviceFor } from '../../src/record/advice.ts';
import { draftEvent } from '../../src/record/draft.ts';
import { maskSecrets } from '../../src/record/secrets.ts';
import { seeded } from '../helpers/random.ts';

const RULES = { diff_bytes: 65_536, reasoning_bytes: 32_768, redaction_patterns: [] };
const draft = (fields, rules) =>
  draftEvent({ change_type: 'add', entity_path: 'a', ...fields }, { ...RULES, ...rules });
// Built from parts, so that no scanner takes this file for a leak.
const BODY = 'aB3dE5gH7jK9mN1pQ2rS4tU6vW8xY0zC1bD2fG3h';

for (const [kind, before, secret, after = ''] of [
  ['aws-access-key-id', 'id ', `AKIA${'Q7'.repeat(8)}`],
  ['github-token', '', `ghp_${BODY}`],
  ['slack-token', '', `xoxb-${BODY}`],
  ['stripe-secret-key', '', `sk_live_${BODY}`],
  ['openai-api-key', '', `sk-proj-${BODY}`],
  ['google-api-key', '', `AIza${BODY.slice(0, 35)}`],
  [
    'private-key-block',
    '',
    `-----BEGIN RSA PRIVATE KEY-----\n+${BODY}\n+${BODY}\n-----END RSA PRIVATE KEY-----`,
    ' ok',
  ],
  ['private-key-block', '', `-----BEGIN PRIVATE KEY-----\n${BODY}\n${BODY}`, ' and so on'],
  ['json-web-token', '', `eyJ${BODY}.${BODY}.${BODY}`],
  ['bearer-token', 'Authorization: Bearer ', BODY],
  ['connection-string-password', 'postgres://app:', 'p@ssw0rd', '@db:5432/app'],
  ['secret-assignment', 'DB_PASSWORD=', BODY],
  ['secret-assignment', 'password=', 'correcthorsebatterystaple'],
  ['secret-assignment', '"apiKey": "', BODY, '",'],
  ['secret-assignment', 'token: ', '0123456789abcdef0123456789abcdef', '.'],
]) {
  test(`masks ${kind} after ${JSON.stringify(before)}`, () => {
    const text = `${before}[masked ${kind}]${after}`;
    assert.deepEqual(maskSecrets(before + secret + after), { text, kinds: [kind] });
    assert.deepEqual(maskSecrets(text), { text, kinds: [] });
  });
}

test('the quick look for secrets passes over nothing that a shape would mask', () => {
  const { pick } = seeded(1);
  const names = 'api_key apiKey API-KEY secret SECRET_KEY secretkey password Passwd token access_key'.split(' ');
  const blank = () => pick(['', '', ' ', '\t', ' '.repeat(8), ' '.repeat(9)]);
  const quote = () => pick(['', '', '"', "'", '`']);
  const shapes = [
    () => `${pick(names)}${quote()}${blank()}${pick([':', '=', ':=', '=>'])}${blank()}${quote()}${BODY}`,
    () => `${pick('ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ xoxa- xoxb- xoxr- sk- sk-proj- AIza'.split(' '))}${BODY}`,
    () => `${pick(['sk', 'rk'])}_${pick(['live', 'test'])}_${BODY}`,
    () => `${pick(['AKIA', 'ASIA'])}${'Q7'.repeat(8)}`,
    () => `${pick(['Bearer', 'BEARER'])}${blank()}${BODY}`,
    () => `eyJ${BODY}.${BODY}.${BODY}`,
    () => `://${pick(['', 'app'])}:${BODY}@db`,
    () => `-----BEGIN ${pick(['', 'EC '])}PRIVATE KEY-----\n${BODY}`,
  ];
  // It is enough to have every shape tried, and is no part of any.
  const bait = '\n;xox';
  const kinds = new Set();
  for (let round = 0; round < 5000; round++) {
    const text = pick(['', ' ', '\n', '-', '_', 'x', 'é', '"', '\\n']) + pick(shapes)();
    const masked = maskSecrets(text);
    assert.equal(masked.text + bait, maskSecrets(text + bait).text);
    for (const kind of masked.kinds) kinds.add(kind);
  }
  assert.equal(kinds.size, 11);
});

test('code and ids are not secrets', () => {
  for (const text of [
    'token = readToken(request)',
    'token = readTokenFromTheRequest(request)',
    'const secret = process.env.STRIPE_SECRET_KEY;',
    'token: oauth2AccessTokenValue,',
    'password = settings.database_password',
    'token = the_current_lexer->current_token;',
    'api_key = os.environ["SOME_LONG_VARIABLE"]',
    'password: "$DATABASE_PASSWORD_VALUE"',
    'postgres://app:$DB_PASSWORD@db/app',
    'http://localhost:3000/@scope/name',
    'a risk-assessment-for-the-new-payment-provider-flow',
    'see 39968db1f2a3b4c5d6e7f8091a2b3c4d5e6f7a8b and 720ff884-5f2e-4d43-a65c-0d21a6193226',
  ]) {
    assert.deepEqual(maskSecrets(text), { text, kinds: [] });
  }
});

test('a secret is masked in every text field, and the warning never repeats it', () => {
  const secret = `ghp_${BODY}`;
  const names = [
    'entity_path',
    'reasoning',
    'diff',
    'constraint',
    'stale_when',
    'agent',
    'session_id',
    'project',
    'changeset_id',
  ];
  const drafted = draft({ ...Object.fromEntries(names.map((name) => [name, secret])), metadata: { a: [secret] } });
  assert.ok(!JSON.stringify(drafted).includes(BODY));
  assert.match(drafted.warnings.join(), /github-token/);
});

test('a cut through a secret leaves none of it', () => {
  const { event } = draft({ diff: `${'x '.repeat(10)}ghp_${BODY} ${'y'.repeat(50_000)}` }, { diff_bytes: 40 });
  assert.ok(!event.diff.includes('ghp_'));
});

test('a cut drops a character whole, says how much went, and is not repeated on import', () => {
  const { event, warnings } = draft({ diff: `abc${'é'.repeat(6200)}` }, { diff_bytes: 6 });
  assert.equal(event.diff, 'abcé…[truncated 12KB]');
  assert.equal(warnings.length, 1);
  assert.equal(draft({ diff: event.diff }, { diff_bytes: 6 }).event.diff, event.diff);
});

test('a project can name more secrets, but cannot hang the writer with them', () => {
  assert.equal(
    draft({ reasoning: 'id ACME-1234' }, { redaction_patterns: ['(ACME)-\\d+'] }).event.reasoning,
    'id [masked custom:1]',
  );
  assert.throws(() => draft({ reasoning: `${'a'.repeat(64)}!` }, { redaction_patterns: ['(a+)+$'] }), /took over/);
  assert.throws(() => draft({}, { redaction_patterns: ['('] }), /redaction_patterns/);
});

test('what and why come first, and empty fields are left out', () => {
  const { event } = draft({ agent: 'a', diff: '', saw: [], metadata: {}, reasoning: 'why', entity_type: 'banana' });
  assert.equal(
    JSON.stringify(event),
    '{"change_type":"add","entity_path":"a","reasoning":"why","entity_type":"other","agent":"a"}',
  );
});

test('a verdict is nudged toward a condition only when it has none', () => {
  const isNudged = (fields) =>
    adviceFor({ change_type: 'revert', entity_path: 'a', ...fields }).some((text) => text.includes('never comes up'));
  const conditions = [{}, { revisit_after: '90d' }, { stale_when: 'a b' }, { expires_when: 'manual:x' }];
  assert.deepEqual(conditions.map(isNudged), [true, false, false, false]);
});
