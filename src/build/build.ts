// Builds dist/: CommonJS, because it starts faster than ES modules, and split so that a command loads only its own code.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { generate } from './generate.ts';

const ENTRIES = {
  index: 'src/index.ts',
  cli: 'src/cli/main.ts',
  server: 'src/mcp/main.ts',
  hook: 'src/hooks/main.ts',
};

/** Large and seldom needed: loaded from node_modules instead of being bundled. */
const EXTERNAL = [/^isomorphic-git/, /^node-sqlite3-wasm/, /^sql\.js/, /^node-sql-parser/, /^sql-parser-cst/];

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
await generate('schema', 'src/generated');
rmSync('dist', { recursive: true, force: true });
// One build for each entry: chunks shared between entries would be many and small, and each file costs start-up time.
for (const [name, input] of Object.entries(ENTRIES).filter(([, input]) => existsSync(input))) {
  await build({
    input: { [name]: input },
    platform: 'node',
    external: EXTERNAL,
    // graceful-fs only retries when file handles run out, and patching fs for it slows every write.
    resolve: { alias: { 'graceful-fs': 'node:fs' }, mainFields: ['module', 'main'] },
    output: {
      dir: 'dist',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: `${name}-[name].cjs`,
      dynamicImportInCjs: false,
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: true } },
    },
  });
}
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'src/build/tsconfig.types.json'], {
  stdio: 'inherit',
});
