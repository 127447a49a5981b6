// Compiles the programs' chunks for the loader. It runs in a bare Node: V8 refuses bytecode made under other flags.
//   bytecode.cjs                   compiles every function of every chunk that is not rehearsed
//   bytecode.cjs CHUNK ARGUMENTS   runs that program, and adds the functions that it called to its bytecode
const { mkdirSync, readdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { setFlagsFromString } = require('node:v8');
const { bytecode, compile, load, loaded } = require('../../bin/selvedge-hook.js');

const REHEARSED = ['cli.cjs', 'hook.cjs'];

function save(name, { source, script }) {
  if (source.includes('\0') || Buffer.byteLength(source) > source.length) throw new Error(`${name} is not ASCII text.`);
  writeFileSync(join(bytecode, name), Buffer.concat([Buffer.from(`${source}\0`), script.createCachedData()]));
}

const [program] = process.argv.splice(2, 1);
if (program) {
  process.on('exit', () => save(program, loaded.get(program)));
  load(`./${program}`);
} else {
  mkdirSync(bytecode);
  for (const name of readdirSync(dirname(bytecode))) {
    if (!/^(?!index).*\.cjs$/.test(name) || REHEARSED.includes(name)) continue;
    // V8 compiles a function when it is first called, and would leave nearly all of them out.
    setFlagsFromString('--no-lazy');
    const chunk = compile(name);
    setFlagsFromString('--lazy');
    save(name, chunk);
  }
}
