// Bundles the report's script and style into src/generated/report-page.ts, as text for each report to inline.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';

const PAGE = join(import.meta.dirname, '../review/report/page');

export async function generateReportPage(outDir: string): Promise<void> {
  const { output } = await build({
    input: join(PAGE, 'main.ts'),
    platform: 'browser',
    write: false,
    output: { format: 'iife', minify: true },
  });
  // A browser hashes these for the CSP after it has turned CRLF into LF.
  const constant = (name: string, text: string): string =>
    `export const ${name}: string = ${JSON.stringify(text.replaceAll('\r\n', '\n'))};\n`;
  const style = readFileSync(join(PAGE, 'style.css'), 'utf8');
  writeFileSync(join(outDir, 'report-page.ts'), constant('SCRIPT', output[0].code) + constant('STYLE', style));
}
