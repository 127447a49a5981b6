// Builds dist/: CommonJS, because it starts faster than ES modules, and split so that a command loads only its own code.
// Every library is bundled: npm cannot install a package globally from git if it has dependencies.
import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';
import { generate } from './generate.ts';
import { noticesFor } from './notices.ts';
import { rehearse } from './rehearsal.ts';

const ENTRIES = {
  index: 'src/index.ts',
  cli: 'src/cli/main.ts',
  server: 'src/mcp/main.ts',
  hook: 'src/hooks/main.ts',
};

const node = (...args: string[]): unknown =>
  execFileSync(process.execPath, args, { stdio: 'inherit', env: { ...process.env, NODE_OPTIONS: '' } });

process.chdir(resolve(import.meta.dirname, '../..'));
await generate('schema', 'src/generated');
rmSync('dist', { recursive: true, force: true });
const bundled = new Set<string>();
// One build for each entry: what the entries share would be split finer still.
for (const [name, input] of Object.entries(ENTRIES)) {
  const { output } = await build({
    input: { [name]: input },
    platform: 'node',
    // What a program shares with its commands stays in its own file.
    preserveEntrySignatures: name === 'index' ? 'strict' : 'allow-extension',
    checks: { ineffectiveDynamicImport: false },
    resolve: {
      mainFields: ['module', 'main'],
      // graceful-fs only retries when file handles run out, and patching fs for it slows every write.
      alias: {
        'graceful-fs': 'node:fs',
        'signal-exit': resolve('src/build/no-exit-hook.cjs'),
        '@noble/hashes/sha2.js': resolve('src/build/late-sha256.cjs'),
      },
    },
    output: {
      dir: 'dist',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: `${name}-[name].cjs`,
      dynamicImportInCjs: false,
      // Functions keep their names, for stack traces and profiles.
      minify: {
        compress: { keepNames: { function: true, class: true } },
        mangle: { toplevel: false },
        codegen: { asciiOnly: true },
      },
    },
  });
  for (const chunk of output) if (chunk.type === 'chunk') for (const id of chunk.moduleIds) bundled.add(id);
}
copyFileSync('node_modules/node-sqlite3-wasm/dist/node-sqlite3-wasm.wasm', 'dist/node-sqlite3-wasm.wasm');
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', `${noticesFor(bundled)}\n`);
node('src/build/bytecode.cjs');
rehearse();
node('node_modules/typescript/bin/tsc', '-p', 'src/build/tsconfig.types.json');
// The library is CommonJS, and its types must say so.
writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
