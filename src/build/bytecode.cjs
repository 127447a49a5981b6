// Compiles the programs' chunks for bin/launch.js. It runs in a bare Node: V8 refuses bytecode made under other flags.
const { mkdirSync, readdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { setFlagsFromString } = require('node:v8');
const { bytecode, compile } = require('../../bin/launch.js');

mkdirSync(bytecode);
for (const name of readdirSync(dirname(bytecode)).filter((name) => /^(?!index).*\.cjs$/.test(name))) {
  // V8 compiles a function when it is first called, and would leave nearly all of them out.
  setFlagsFromString('--no-lazy');
  const script = compile(name);
  setFlagsFromString('--lazy');
  writeFileSync(join(bytecode, name), script.createCachedData());
}
