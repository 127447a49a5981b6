// Breaks the chain checks and the merge rule in a copy of the source, one small change at a time, and runs the
// in-process tests of each. Exits with 1 if any change goes unnoticed. After a build:
//   node --import tsx test/faults/mutate.ts [check|merge [LINE…]]
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { PROJECT, tempDir } from '../helpers/sandbox.ts';

/** `until` starts the part of a file that only words its findings. */
const TARGETS = {
  check: {
    source: 'src/chain/check.ts',
    tests: 'test/chain/check.test.ts',
    from: 'for (const source of lines)',
    until: 'function findingFor',
  },
  merge: { source: 'src/chain/merge.ts', tests: 'test/merging/rule.test.ts', from: 'export function mergeLogs' },
};

const CHANGES = [
  [/ === /g, ' !== '],
  [/ !== /g, ' === '],
  [/ && /g, ' || '],
  [/ \|\| /g, ' && '],
  [/ > /g, ' <= '],
  [/ < /g, ' >= '],
  [/ \+ 1\b/g, ''],
  [/!(?=[a-z])/g, ''],
  [/\bif \(/g, 'if (false && '],
];

/** These change no behaviour: the terms that they drop are there for the type checker. */
const EQUIVALENT = ["typeof above === 'string' && !isChained(above) ||", "false && typeof above === 'string' ||"];

/** Each mutant of a file's text, with the number and the new text of its line. */
function* mutantsOf(text, { from, until }) {
  const [start, end] = [text.indexOf(from), until ? text.indexOf(until) : text.length];
  for (const [pattern, replacement] of CHANGES) {
    for (const { 0: found, index } of text.matchAll(pattern)) {
      const mutant = text.slice(0, index) + replacement + text.slice(index + found.length);
      const number = text.slice(0, index).split('\n').length;
      const line = mutant.split('\n')[number - 1].trim();
      const isIdle = line.startsWith('/') || EQUIVALENT.some((part) => line.includes(part));
      if (index >= start && index < end && !isIdle) yield { mutant, number, line };
    }
  }
}

const copy = tempDir();
for (const part of ['src', 'test', 'schema', 'package.json'])
  cpSync(join(PROJECT, part), join(copy, part), { recursive: true });
symlinkSync(join(PROJECT, 'node_modules'), join(copy, 'node_modules'));

const [only, ...lines] = process.argv.slice(2);
for (const [name, target] of Object.entries(TARGETS).filter(([name]) => name === (only ?? name))) {
  const source = join(copy, target.source);
  const text = readFileSync(source, 'utf8');
  // The tests are bundled once, and only the mutant each time: loading the sources would take most of each run.
  const [tests, subject] = [join(copy, 'tests.mjs'), join(copy, 'subject.mjs')];
  const bundle = (input, file, plugins) =>
    build({ input, plugins, platform: 'node', logLevel: 'silent', output: { file, codeSplitting: false } });
  const resolveId = (id, importer = '') =>
    join(importer, '..', id) === source ? { id: './subject.mjs', external: true } : null;
  await bundle(join(copy, target.tests), tests, [{ name: 'subject', resolveId }]);
  const passesWith = async (code) => {
    writeFileSync(source, code);
    await bundle(source, subject);
    return spawnSync(process.execPath, [tests], { stdio: 'ignore', timeout: 60_000 }).status === 0;
  };

  if (!(await passesWith(text))) throw new Error(`${target.tests} fails with nothing changed.`);
  const mutants = [...mutantsOf(text, target)].filter(
    ({ number }) => lines.length === 0 || lines.includes(`${number}`),
  );
  let caught = 0;
  for (const { mutant, number, line } of mutants) {
    if (await passesWith(mutant)) console.log(`survived: ${target.source}:${number}: ${line}`);
    else caught++;
  }
  writeFileSync(source, text);
  console.log(`${name}: ${caught} of ${mutants.length} mutants were caught`);
  if (caught < mutants.length) process.exitCode = 1;
}
