import { counted } from '../../common/wording.ts';
import type { Check } from '../../operations/integrity/checks.ts';
import { type Verification, verify } from '../../operations/integrity/verify.ts';
import type { Command } from '../command.ts';
import { oneLine, table } from '../style.ts';
import { statusMark } from './status-mark.ts';

const SHOWN_FINDINGS = 10;
const WIDTH = 600;

export const command: Command = {
  options: {
    '--strict': 'Also fail on unchained lines, twins, lone changesets, uncommitted events and missing history',
    '--base <rev>': 'Also compare with this revision, line by line (for CI)',
    '--deep': 'Compare with every commit, line by line',
    '--anchor <file|tag>': 'Also check against an anchor',
  },
  examples: [
    'selvedge verify',
    'selvedge verify --base origin/main',
    'selvedge verify --deep --anchor decisions-2027-01',
  ],
  async run(call) {
    const options = {
      strict: call.flag('strict'),
      base: call.text('base'),
      deep: call.flag('deep'),
      anchor: call.text('anchor'),
    };
    const answer = await verify(call.store, options);
    call.show(answer, (result) => [...table(result.checks.flatMap(rowsOf)), '', verdict(result)]);
    return answer.result.exit_code;
  },
};

function rowsOf({ id, status, detail, findings, count }: Check): string[][] {
  const shown = findings.slice(0, SHOWN_FINDINGS);
  const lines = [
    ...shown.map(({ message }) => message),
    ...(count > shown.length ? [`and ${count - shown.length} more`] : []),
    ...new Set(shown.map(({ next }) => `→ ${next}`)),
  ];
  return (count > 0 ? lines : [detail]).map((text, at) => [
    ...(at === 0 ? [statusMark(status), id] : ['', '']),
    oneLine(text, WIDTH),
  ]);
}

function verdict({ checks, exit_code, chain_manifest }: Verification): string {
  const warnings = checks.filter(({ status }) => status === 'WARN').length;
  if (exit_code === 0)
    return `Verified ${counted(chain_manifest.records, 'record')}${warnings > 0 ? `, with ${counted(warnings, 'warning')}` : ''}.`;
  return checks.some(({ status }) => status === 'FAIL')
    ? 'The log does not verify.'
    : 'The log has warnings, which --strict fails.';
}
