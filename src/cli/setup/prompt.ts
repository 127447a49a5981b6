import { resolve } from 'node:path';
import { SelvedgeError } from '../../record/error.ts';
import { LeftAlone, type Rewrite, readBytes, rewritten, writeBytes } from '../../setup/edit.ts';
import { INSTRUCTION_BLOCK, SKILL, withInstructions } from '../../setup/instructions.ts';
import { lookAt, realPath } from '../../store/locate.ts';
import type { Command } from '../command.ts';
import { plain } from '../output.ts';

export const command: Command = {
  options: {
    '--format <format>': 'block (default), or skill for a whole SKILL.md',
    '--install <file>': 'Put it in this file, in place of an earlier copy',
    '--no-backup': 'Do not keep the old file as FILE.bak',
  },
  examples: ['selvedge prompt', 'selvedge prompt --install AGENTS.md'],
  async run(call) {
    const format = call.text('format') ?? 'block';
    if (format !== 'block' && format !== 'skill')
      throw new SelvedgeError('bad_input', `Unknown format ${JSON.stringify(format)}. Use block or skill.`);
    const file = call.text('install');
    const text = format === 'skill' ? SKILL : INSTRUCTION_BLOCK;
    if (file === undefined) return call.show({ result: { text }, warnings: [] }, () => [text.trimEnd()]);
    try {
      const rewrite = format === 'skill' ? asSkill : withInstructions;
      const result = install(realPath(resolve(call.store.cwd, file)), rewrite, !call.flag('no-backup'));
      return call.show({ result, warnings: [] }, ({ action, backup }) => [
        plain(`${file}: ${action}${backup ? `. The old file is ${backup}` : ''}`),
      ]);
    } catch (error) {
      throw error instanceof LeftAlone
        ? new SelvedgeError('bad_input', `${file} was left alone. ${error.message}`)
        : error;
    }
  },
};

const asSkill: Rewrite = (text) => {
  if (text.trim() === '' || text.startsWith('---\nname: selvedge\n')) return SKILL;
  throw new LeftAlone('A skill takes a whole file. Name a new one, such as .claude/skills/selvedge/SKILL.md.');
};

function install(path: string, rewrite: Rewrite, keepsBackup: boolean): { action: string; backup: string } {
  const before = readBytes(path);
  const after = rewritten(before, rewrite);
  if (after === before) return { action: 'unchanged', backup: '' };
  let backup = keepsBackup && before !== '' ? `${path}.bak` : '';
  for (let number = 1; backup && lookAt(backup); number++) backup = `${path}.bak.${number}`;
  if (backup) writeBytes(backup, before);
  writeBytes(path, after);
  return { action: before === '' ? 'created' : 'updated', backup };
}
