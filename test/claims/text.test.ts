import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { checkText, maskArgv } from '../../src/claims/text.ts';

const MASK = '[masked argument]';

test('random tokens are refused, and long names and hashes are not', () => {
  for (let seed = 0; seed < 200; seed++) {
    const token = createHash('sha256').update(`${seed}`).digest('base64url');
    if (/\d/.test(token)) assert.throws(() => checkText('A fact', `Use "${token}".`, []), /token-shaped/);
    if (/\d/.test(token)) assert.throws(() => checkText('A fact', `key_${token}`, []), /token-shaped/, token);
  }
  for (const text of ['TestParserHandlesEmptyInputAndTruncatedUtf8Headers passes', 'ab12'.repeat(16), 'a'.repeat(43)]) {
    assert.equal(checkText('A fact', text, []), text);
  }
});

test('values that an argument names as secret are masked, once', () => {
  for (const [argv, masked] of [
    [
      ['--api-key', 'x', '--token', '--fast'],
      ['--api-key', MASK, '--token', '--fast'],
    ],
    [
      ['--password=x', 'PGPASSWORD=x'],
      [`--password=${MASK}`, `PGPASSWORD=${MASK}`],
    ],
    [
      ['-u', 'ann:x', '-u', '1000:1000'],
      ['-u', `ann:${MASK}`, '-u', '1000:1000'],
    ],
    [
      ['-H', 'Authorization: Basic eDp5'],
      ['-H', `Authorization: Basic ${MASK}`],
    ],
    [['A_TOKEN="x y" go --secret z -u ann:x'], [`A_TOKEN=${MASK} go --secret ${MASK} -u ann:${MASK}`]],
    [['-k', 'token', 'test/token.ts', '--bypass', 'x', '--max-tokens=5']],
  ]) {
    assert.deepEqual(maskArgv(argv, []), masked ?? argv);
    assert.deepEqual(maskArgv(masked ?? argv, []), masked ?? argv);
  }
});
