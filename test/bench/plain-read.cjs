// The baseline P: read the log, then JSON.parse and SHA-256 each line.
const { createHash } = require('node:crypto');
const bytes = require('node:fs').readFileSync(process.argv[2]);
for (let at = 0, end = bytes.indexOf(10); end >= 0; at = end + 1, end = bytes.indexOf(10, at)) {
  const line = bytes.toString('utf8', at, end);
  JSON.parse(line);
  createHash('sha256').update(line).digest('hex');
}
