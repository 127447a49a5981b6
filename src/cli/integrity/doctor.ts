import { type Diagnosis, doctor } from '../../operations/integrity/doctor.ts';
import { agentChecks } from '../../setup/checks.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';
import { shellWord, table } from '../style.ts';
import { statusMark } from './status-mark.ts';

export const command: Command = {
  options: { '--agent <name>': "Also run this client's server and hook commands (repeatable)" },
  examples: ['selvedge doctor', 'selvedge doctor --agent claude-code'],
  async run(call) {
    const agents = await agentChecks(call.store, call.texts('agent'));
    const { result, warnings } = await doctor(call.store);
    const checks = [...result.checks, ...agents].map(withCommand);
    call.show({ result: { checks }, warnings }, () =>
      table(
        checks.map(({ status, label, detail }) => [
          statusMark(status),
          plain(label),
          plain(detail).replaceAll('\n', ' '),
        ]),
      ),
    );
    return checks.some(({ status }) => status === 'FAIL') ? 1 : 0;
  },
};

const withCommand = (check: Diagnosis): Diagnosis =>
  check.fix ? { ...check, detail: `${check.detail} Run: ${check.fix.map(shellWord).join(' ')}` } : check;
