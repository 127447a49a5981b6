import { counted } from '../../common/wording.ts';
import { type Ledger, type LedgerRow, ledger } from '../../operations/browsing/ledger.ts';
import { shortId } from '../../record/record.ts';
import type { Command } from '../command.ts';
import { eventBlock, spaced } from '../record/event-lines.ts';
import { color, oneLine, proseTable } from '../style.ts';
import { agentName, tallyText } from './shared.ts';

export const command: Command = {
  options: {
    '-e, --entity <path>': 'This entity and what lies under it; may be repeated',
    '-n, --limit <n>': 'At most this many events, up to 1000 (default: 100)',
  },
  examples: ['selvedge ledger', 'selvedge ledger --entity users --entity src/auth.ts --json'],
  async run(call) {
    const answer = await ledger(call.store, { entities: call.texts('entity'), limit: call.number('limit') });
    call.show(answer, (result) => spaced([...result.events.map(block), totals(result)]));
    return answer.result.chain.intact ? 0 : 1;
  },
};

function block({ superseded_by, ...row }: LedgerRow): string[] {
  const whose = row.cross_agent_revision ? `, a decision of another agent: ${agentName(row.revises_agent)}` : '';
  return eventBlock({ ...row, diff: '' }, 0, [
    ['supersedes', row.supersedes && shortId(row.supersedes) + whose],
    ['superseded by', superseded_by.map(shortId).join(', ')],
  ]);
}

function totals({ total_matching, shown, omitted, agents, chain, chain_coverage, chain_head }: Ledger): string[] {
  const head = chain_head.hash && `, head ${oneLine(chain_head.hash.slice(0, 12))} at seq ${chain_head.seq}`;
  const unchained = chain_coverage.unchained > 0 ? `; ${chain_coverage.unchained} typed by hand, with no hash` : '';
  return proseTable([
    [color.dim('events'), omitted > 0 ? `the newest ${shown} of ${total_matching} (raise -n)` : `${shown}`],
    [color.dim('agents'), shown > 0 ? `${tallyText(agents)} (as they named themselves)` : 'none'],
    chain.intact
      ? [color.green('chain'), `intact: ${counted(chain.records, 'record')}${head}${unchained}`]
      : [color.red('chain'), `BROKEN. ${oneLine(chain.failures[0] ?? '', 300)}. Run: selvedge verify`],
  ]);
}
