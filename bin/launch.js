// Loads a program from dist/ with the bytecode that the build compiled for this version of Node, if it did.
// Parsing and resolving its files would otherwise take longer than most commands do.
const { existsSync, readFileSync } = require('node:fs');
const { dirname, sep } = require('node:path');
const { Script } = require('node:vm');

const dist = `${dirname(__dirname)}${sep}dist`;
const bytecode = `${dist}${sep}bytecode-${process.version}-${process.arch}`;
const hasBytecode = existsSync(bytecode);
const loaded = new Map();

function compile(name, cachedData) {
  const filename = dist + sep + name;
  return new Script(`(function(exports,require,module,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });
}

function load(request) {
  if (!request.startsWith('./')) return require(request);
  const name = request.slice(2);
  if (!loaded.has(name)) {
    const module = { exports: {} };
    loaded.set(name, module);
    const script = compile(name, hasBytecode ? readFileSync(bytecode + sep + name) : undefined);
    script.runInThisContext()(module.exports, load, module, dist + sep + name, dist);
  }
  return loaded.get(name).exports;
}

module.exports = { load, compile, bytecode };
