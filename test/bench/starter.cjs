// Starts and times programs for the harness. Forking the harness itself would add milliseconds to both sides of every
// ratio, and the child would inherit its peak memory.
const { spawnSync } = require('node:child_process');

process.on('message', ([program, args, options]) => {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28, ...options });
  process.send({ processMs: performance.now() - start, status, stdout, stderr });
});
