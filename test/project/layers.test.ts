import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { PROJECT } from '../helpers/sandbox.ts';

/** A layer may import from itself and from those before it. */
const LAYERS = [
  ['generated', 'common'],
  ['record'],
  ['chain'],
  ['store'],
  ['git'],
  ['recall'],
  ['operations'],
  ['claims'],
  ['exchange', 'review'],
  ['index.ts'],
  ['hooks', 'setup', 'mcp', 'cli'],
];
const PURE = ['common', 'record', 'chain', 'recall'];

const topOf = (file) => file.split('/')[0];
const rankOf = (file) => LAYERS.findIndex((names) => names.includes(topOf(file)));

const sources = readdirSync(join(PROJECT, 'src'), { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && !['build', 'generated'].includes(topOf(file)))
  .map((file) => {
    const text = readFileSync(join(PROJECT, 'src', file), 'utf8');
    const imports = [
      ...text.replace(/^import type .*'node:.*/gm, '').matchAll(/(?:\bfrom |\bimport\(|getBuiltinModule\()'([^']+)'/g),
    ].map((match) => match[1]);
    return {
      file,
      imports: imports.map((name) => (name.startsWith('.') ? posix.join(posix.dirname(file), name) : name)),
    };
  });

const offenders = (isWrong) =>
  sources.flatMap(({ file, imports }) =>
    imports.filter((name) => isWrong(file, name)).map((name) => `${file} → ${name}`),
  );

test('every source file belongs to a layer', () => {
  assert.ok(sources.length > 50);
  assert.deepEqual(
    sources.filter(({ file }) => rankOf(file) < 0),
    [],
  );
});

test('imports point one way', () => {
  assert.deepEqual(
    offenders((file, name) => name.endsWith('.ts') && rankOf(name) > rankOf(file)),
    [],
  );
});

test('the pure layers reach no file, process or store', () => {
  assert.deepEqual(
    offenders((file, name) => PURE.includes(topOf(file)) && /^(node:(fs|child_process|os)|store\/|git\/)/.test(name)),
    [],
  );
});

test('nothing opens the network', () => {
  // `run` reads a named pipe through a net.Socket.
  const readsPipes = 'claims/child.ts → node:net';
  assert.deepEqual(
    offenders((_, name) => /^node:(net|http|https|http2|dgram|dns|tls)$|^isomorphic-git\/http/.test(name)),
    [readsPipes],
  );
});
