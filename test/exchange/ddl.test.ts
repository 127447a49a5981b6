import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findDdl, readDdl } from '../../src/recall/ddl/read.ts';
import { canonicalPath } from '../../src/record/entity.ts';
import { seeded } from '../helpers/random.ts';

const brief = (changes) =>
  changes.map((c) => `${c.change_type} ${c.entity_path}${c.renamed_to ? `>${c.renamed_to}` : ''}`).join(', ');

const SQL = [
  ['CREATE TABLE t (id INT, amount DECIMAL(10, 2), PRIMARY KEY (id))', 'create t, add t.id, add t.amount'],
  ['-- ALTER TABLE users DROP COLUMN email;\n/* DROP TABLE users; */ # DROP TABLE a;', ''],
  [
    'CREATE TABLE public.users (id int); ALTER TABLE public.users ADD COLUMN x text',
    'create users, add users.id, add users.x',
  ],
  [
    'ALTER TABLE auth.users ADD x text; ALTER TABLE auth.users RENAME TO people',
    'add auth.users.x, rename auth.users>auth.people',
  ],
  [
    'ALTER TABLE ONLY u ADD CONSTRAINT k UNIQUE (a), ADD COLUMN IF NOT EXISTS b int, DROP c CASCADE',
    'add u.b, remove u.c',
  ],
  ['ALTER TABLE u DROP CONSTRAINT k, DROP PRIMARY KEY, DROP FOREIGN KEY f, RENAME CONSTRAINT a TO b', ''],
  [
    'ALTER TABLE u ALTER COLUMN a DROP NOT NULL, ALTER b TYPE numeric(1,2), MODIFY c int',
    'modify u.a, modify u.b, modify u.c',
  ],
  [
    'ALTER TABLE u RENAME COLUMN a TO b; ALTER TABLE u RENAME c TO d; ALTER TABLE u RENAME v',
    'rename u.a>u.b, rename u.c>u.d, rename u>v',
  ],
  [
    'ALTER TABLE `u` CHANGE `a` `b` int, CHANGE c c text, ADD (d int, e int), ALGORITHM=INPLACE',
    'rename u.a>u.b, modify u.c, add u.d, add u.e',
  ],
  [
    'ALTER TABLE u ADD UNIQUE KEY i (a), DROP INDEX j, ADD INDEX `k` (b), ADD key varchar(9), DROP key',
    'index_add i, index_remove j, index_add k, add u.key, remove u.key',
  ],
  [
    'CREATE TABLE t (key varchar(80), index int, KEY a (key), UNIQUE KEY (index), CHECK (index > 0))',
    'create t, add t.key, add t.index',
  ],
  [
    'CREATE TABLE [dbo].[Order Lines] ([Id] int, tags text[])\nGO\nALTER TABLE t ADD a int, b int\nGO',
    'create Order Lines, add Order Lines.Id, add Order Lines.tags, add t.a, add t.b',
  ],
  [
    'CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS i ON t (a); DROP INDEX IF EXISTS public.i',
    'index_add i, index_remove i',
  ],
  ['CREATE INDEX ON t USING gin (a, b DESC); ALTER INDEX i RENAME TO j', 'index_add t_a_b_idx, rename i>j'],
  ['DROP TABLE IF EXISTS a, "B" CASCADE; RENAME TABLE c TO d, e TO f', 'delete a, delete B, rename c>d, rename e>f'],
  ["INSERT INTO t VALUES ('a; DROP TABLE x;', 'it''s', 'C:\\'); DROP TABLE y", 'delete y'],
  ["INSERT INTO `t` VALUES ('dogs\\' ; DROP TABLE x;'); DROP TABLE y", 'delete y'],
  ["COPY t FROM stdin;\n1\tit's\n\\.\nDROP TABLE y;", 'delete y'],
  ['CREATE FUNCTION f() RETURNS void AS $f$ DROP TABLE x; $f$; CREATE TEMP TABLE s (a int)', ''],
  ['DO $$ BEGIN IF true THEN ALTER TABLE t ADD a int; END IF; END $$;', 'add t.a'],
  ['GRANT CREATE TABLE, DROP TABLE TO ann; SHOW CREATE TABLE t', ''],
  [
    'alter table Users add Email text\nalter table users drop age\ncreate table größe (höhe int',
    'add users.email, remove users.age, create größe, add größe.höhe',
  ],
];

for (const [sql, expected] of SQL) {
  test(`reads ${JSON.stringify(sql.slice(0, 70))}`, () => {
    assert.equal(brief(readDdl(sql)), expected);
    assert.equal(brief(readDdl(`\ufeff\n\n${sql}`.replaceAll('\n', '\r\n'))), expected);
  });
}

test('a change carries its own text and where that starts', () => {
  const sql = 'SELECT 1;\nCREATE TABLE t (\n  a DECIMAL(10, 2) NOT NULL,\n  b int\n);';
  const [table, column] = readDdl(sql);
  assert.equal(table.text, sql.slice(10, -1));
  assert.deepEqual([column.text, column.offset], ['a DECIMAL(10, 2) NOT NULL', sql.indexOf('a DEC')]);
});

test('statements are found in the strings of other languages, and not in their comments or prose', () => {
  const source = [
    "# don't DROP TABLE users",
    '// ALTER TABLE a ADD b int',
    'We could drop table tennis from the list.',
    'op.execute("ALTER TABLE \\"Users\\" ADD c text"), other(1, 2)',
    'await db.query(`\n  CREATE TABLE d (e int);\n  DROP TABLE f`);',
    'execute(f"DROP TABLE {name}"); execute(f"DROP TABLE old_{name}")',
    "psql -c 'ALTER TABLE g DROP h' --quiet",
  ].join('\n');
  assert.equal(brief(findDdl(source)), 'add Users.c, create d, add d.e, delete f, remove g.h');
});

test('any mix of fragments is read without failing, and gives usable paths', () => {
  const random = seeded(1);
  const pieces = SQL.flatMap(([sql]) => sql.split(/(?=[ (,;'])/));
  for (let round = 0; round < 3000; round++) {
    const from = random.below(pieces.length);
    const text = pieces
      .slice(from, from + 30)
      .map((piece) => (random.chance(0.15) ? random.pick(pieces) : piece))
      .join('');
    for (const change of [...readDdl(text), ...findDdl(text)]) assert.ok(canonicalPath(change.entity_path), text);
  }
});
