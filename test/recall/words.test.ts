import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commonnessOf, termsOf, wordsOf } from '../../src/recall/words/words.ts';
import { seeded } from '../helpers/random.ts';

const words = (text) => [...wordsOf(text)].sort();

test('forms of a word are one word, and stop words are none', () => {
  assert.deepEqual(words("We're storing the cards, and it doesn't help"), words('stored card helps'));
  assert.deepEqual(words('the of and it'), []);
  assert.notDeepEqual(words('ios'), words('io'));
});

test('an identifier gives itself and its parts, however it is spelled', () => {
  for (const spelling of ['posix_spawn', 'posixSpawn', 'POSIX_SPAWN', '__PosixSpawn__'])
    assert.deepEqual(words(spelling), ['posix', 'posixspawn', 'spawn']);
  assert.ok(wordsOf('parseHTTPHeader').has('http'));
  assert.ok(wordsOf('macOS').has(termsOf('macos')[0].word));
  assert.deepEqual(words('src/auth.session::load'), words('src auth session load'));
});

test('accents, widths, curly quotes and composed forms make no difference', () => {
  assert.deepEqual(words('Café ｒｅｄｉｓ doesn’t'), words('cafe redis'));
  assert.deepEqual(words('очередь задач 결제'.normalize('NFD')), words('Очередь ЗАДАЧ 결제'));
});

test('a script without spaces gives pairs of characters, also next to Latin text', () => {
  assert.deepEqual(words('用Redis缓存会话。'), [...words('redis'), '用', '缓存', '存会', '会话'].sort());
  assert.ok(words('キャッシュ').every((word) => wordsOf('キャッシュを無効にする').has(word)));
  assert.ok(words('ข้อมูล').every((word) => wordsOf('ฐานข้อมูลใหม่').has(word)));
  assert.deepEqual(words('결제창 𠮷野家'), ['결제', '제창', '𠮷野', '野家'].sort());
});

test('fillers and common words are known without a log', () => {
  assert.deepEqual(
    termsOf('keeping tables cards').map(({ word }) => commonnessOf(word)),
    ['filler', 'common', 'specific'],
  );
});

test('any text gives words with no space in them, and a foreign character changes no other word', () => {
  const random = seeded(1);
  const pieces = ['a', 'B', 'cache', '_', '9', ' ', "'", "n't", 's', '.', '\n', 'é', '漢', '\ud800', '\u0301', '🔥'];
  for (let round = 0; round < 2000; round++) {
    const from = round % 2 ? pieces : pieces.slice(0, 11);
    const text = Array.from({ length: random.below(12) }, () => random.pick(from)).join('');
    for (const word of wordsOf(text)) assert.match(word, /^\S+$/, JSON.stringify(text));
    assert.deepEqual(words(`${text} 🔥`), words(text), JSON.stringify(text));
  }
});
