// Compiles each schema/NAME.json into src/generated/NAME.ts (types) and NAME.check.js (its validator),
// so that no schema is compiled while a user waits. The report's page is generated beside them.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';
import { generateReportPage } from './report-page.ts';

/** Every start loads the checks of a log's lines, and nobody asks them why a line failed. That is most of their code. */
const UNEXPLAINED = ['amend.json', 'chain.json', 'event.json', 'graft.json', 'tombstone.json'];
const withoutErrors = (source: string): string =>
  source.replace(/validate\d+\.errors = \[\{.*?\}\];(?=return false)/g, '');

export async function generate(schemaDir: string, outDir: string): Promise<void> {
  rmSync(outDir, { recursive: true, force: true });
  const files = readdirSync(schemaDir, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.json'));
  for (const file of files) {
    const schema = JSON.parse(readFileSync(join(schemaDir, file), 'utf8'));
    const out = join(outDir, file.slice(0, -'.json'.length));
    mkdirSync(dirname(out), { recursive: true });
    const options = { bannerComment: '', additionalProperties: false, ignoreMinAndMaxItems: true, format: false };
    writeFileSync(`${out}.ts`, await compile(structuredClone(schema), schema.title, options));
    const source = validatorSource(schema);
    writeFileSync(`${out}.check.js`, UNEXPLAINED.includes(file) ? withoutErrors(source) : source);
    writeFileSync(`${out}.check.d.ts`, validatorTypes(schema.title, file));
  }
  await generateReportPage(outDir);
}

const isProse = (key: string, value: unknown): boolean => key === 'description' && typeof value === 'string';

function validatorSource(schema: object): string {
  const ajv = new Ajv({ code: { source: true, esm: true }, allowUnionTypes: true, validateSchema: true });
  // A validator carries its schema, which every start would load.
  const bare = JSON.parse(JSON.stringify(schema, (key, value) => (isProse(key, value) ? undefined : value)));
  const source = standalone(ajv, ajv.compile(bare));
  // ajv writes require() for its helpers even in a module.
  return source.replace(
    /const (\w+) = require\("(ajv\/[^"]+)"\)\.default;/g,
    'import $1Module from "$2.js";const $1 = $1Module.default ?? $1Module;',
  );
}

function validatorTypes(title: string, file: string): string {
  const name = file.replace(/^.*[\\/]|\.json$/g, '');
  return [
    `import type { ErrorObject } from 'ajv';`,
    `import type { ${title} } from './${name}.ts';`,
    `export const validate: { (value: unknown): value is ${title}; errors?: ErrorObject[] | null };`,
  ].join('\n');
}
