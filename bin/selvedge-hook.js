#!/usr/bin/env node
// Starts the hook. The other programs borrow its loader, which stands here because the gate has no time for a second file.
// It loads dist/ with the bytecode that the build compiled for this version of Node, if it did: parsing and resolving
// those files would otherwise take longer than most commands do.
const { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } = process.getBuiltinModule('node:fs');
const { sep } = process.getBuiltinModule('node:path');
const { Script } = process.getBuiltinModule('node:vm');

const dist = `${__dirname.slice(0, -'bin'.length)}dist`;
const bytecode = `${dist}${sep}bytecode-${process.version}-${process.arch}`;
const loaded = new Map();

/** A compiled chunk is its source, a zero byte and its bytecode, so that one read brings in both. */
function readCompiled(name) {
  const fd = openSync(bytecode + sep + name);
  const bytes = Buffer.allocUnsafe(fstatSync(fd).size);
  readSync(fd, bytes, 0, bytes.length, 0);
  closeSync(fd);
  const end = bytes.indexOf(0);
  return { source: bytes.toString('latin1', 0, end), cachedData: bytes.subarray(end + 1) };
}

const readSource = (name) => ({
  source: `(function(exports,require,module,__filename,__dirname){${readFileSync(dist + sep + name, 'utf8')}\n})`,
});

function compile(name) {
  const { source, cachedData } = existsSync(bytecode + sep + name) ? readCompiled(name) : readSource(name);
  return { source, script: new Script(source, { filename: dist + sep + name, cachedData }) };
}

function load(request) {
  if (!request.startsWith('./')) return process.getBuiltinModule(request) ?? require(request);
  const name = request.slice(2);
  if (!loaded.has(name)) {
    const module = { exports: {}, ...compile(name) };
    loaded.set(name, module);
    module.script.runInThisContext()(module.exports, load, module, dist + sep + name, dist);
  }
  return loaded.get(name).exports;
}

module.exports = { load, compile, loaded, bytecode };
// Settings that projects have committed start it with `node -e "require(…)" selvedge-hook`, where nothing is main.
if (require.main === module || process.argv[1] === 'selvedge-hook') load('./hook.cjs');
