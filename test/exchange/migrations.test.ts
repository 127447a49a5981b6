import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diff } from '../../src/index.ts';
import { readAlembic } from '../../src/recall/ddl/alembic.ts';
import { seeded } from '../helpers/random.ts';
import { Folder } from '../helpers/sandbox.ts';
import { asWindowsSavesIt, brief, exchange } from './helpers.ts';

function commitOn(repo, date, message, files) {
  repo.write(files).git('add', '-A');
  repo.git('commit', '-q', '-m', message, `--date=${date}T00:00:00Z`);
  return repo.git('rev-parse', 'HEAD');
}

test('migrations are dated and explained by the commits that added them, wherever the folder has moved', async () => {
  const { repo, importing, records } = exchange();
  const first = commitOn(repo, '2020-01-01', 'Store orders', {
    'db/V2__t.sql': 'CREATE TABLE t (id INT, amount DECIMAL(10, 2), PRIMARY KEY (id))',
  });
  commitOn(repo, '2021-01-01', 'Tidy', {
    'db/V10__drop.sql': '-- Totals are computed now.\nALTER TABLE t DROP amount;',
  });
  repo.git('mv', 'db', 'sql');
  commitOn(repo, '2022-01-01', 'Move', {});
  await importing('sql');
  assert.deepEqual(brief(records()), ['create t', 'add t.id', 'add t.amount', 'remove t.amount']);
  const [create, , , remove] = records();
  assert.deepEqual(
    [create.timestamp, create.git_commit, create.reasoning],
    ['2020-01-01T00:00:00.000Z', first, 'Store orders (sql/V2__t.sql)'],
  );
  assert.deepEqual(
    [remove.timestamp.slice(0, 4), remove.reasoning],
    ['2021', 'Totals are computed now. (sql/V10__drop.sql)'],
  );
  repo.git('mv', 'sql', 'again');
  assert.equal((await importing('again')).added, 0);
  const shallow = await exchange(repo.clone('--depth=1')).importing('sql');
  assert.match(shallow.warnings.join(), /shallow/);
});

test('a partial clone, which lacks old contents, still dates its migrations', async () => {
  const { repo } = exchange();
  commitOn(repo, '2020-01-01', 'One', { 'db/1.sql': 'DROP TABLE a', 'notes.txt': 'Some notes' });
  repo.git('rm', '-q', 'notes.txt');
  commitOn(repo, '2021-01-01', 'Two', { 'db/2.sql': 'DROP TABLE b' });
  repo.git('config', 'uploadpack.allowFilter', 'true');
  const { events, warnings } = await exchange(repo.clone('--filter=blob:none')).importing('db', { dry_run: true });
  assert.deepEqual([events.map(({ timestamp }) => timestamp.slice(0, 4)), warnings], [['2020', '2021'], []]);
});

test('a change never predates the one that it builds on', async () => {
  const { repo, importing, records } = exchange();
  commitOn(repo, '2021-01-01', 'Add', { 'db/1.sql': 'ALTER TABLE t ADD a int' });
  commitOn(repo, '2020-01-01', 'Drop', { 'db/2.sql': 'ALTER TABLE t DROP a' });
  await importing('db');
  assert.deepEqual(brief(records()), ['add t.a', 'remove t.a']);
});

test('what undoes a migration is left out, and a rename can be followed', async () => {
  const { repo, importing, records, store } = exchange();
  repo.write({
    'db/1/up.sql': 'ALTER TABLE t ADD a int',
    'db/1/down.sql': 'ALTER TABLE t DROP a',
    'db/2_count_down.SQL': asWindowsSavesIt(
      '-- +goose Up\nALTER TABLE T RENAME A TO B;\n-- +goose Down\nDROP TABLE t;',
    ),
    'db/3.sql': Buffer.from([0xc3, 0x28]),
  });
  const { skipped, warnings } = await importing('db');
  assert.deepEqual(warnings, []);
  assert.deepEqual(brief(records()), ['add t.a', 'rename t.a', 'create t.b']);
  assert.deepEqual(
    skipped.map(({ places, invalid }) => [places, invalid]),
    [
      [['db/1/down.sql'], false],
      [['db/3.sql'], true],
    ],
  );
  assert.equal((await diff(store, { entity_path: 't.b' })).result.length, 3);
});

const revision = (id, parent, upgrade) => `"""Why ${id}

Revision ID: ${id}
Create Date: 2019-04-12 00:29:08.021141
"""
revision: str = "${id}"
down_revision = ${parent}

def upgrade() -> None:
    ${upgrade}

def downgrade():
    op.drop_column("users", "sso")
`;

test('Alembic gives only what upgrade() does, in the order of the revisions', async () => {
  const { repo, importing, records } = exchange();
  repo.write({
    'alembic/env.py': 'run()',
    'alembic/versions/aa.py': asWindowsSavesIt(
      revision('aa', '("zz",)', 'op.alter_column("users", "sso", nullable=True)'),
    ),
    'alembic/versions/zz.py': revision(
      'zz',
      'None',
      'op.add_column("users", sa.Column("sso", sa.Text()))\n    op.drop_table(name)',
    ),
  });
  const { skipped } = await importing('alembic');
  assert.deepEqual(brief(records()), ['add users.sso', 'modify users.sso']);
  assert.deepEqual(
    [records()[0].reasoning, records()[0].timestamp],
    ['Why zz (alembic/versions/zz.py)', '2019-04-12T00:29:08.021Z'],
  );
  assert.deepEqual(skipped[1].places, ['alembic/versions/zz.py:11']);
});

const SCRIPT = `TABLE = "orders"
def helper():
    op.rename_table("a", "b", schema="audit")
def unused():
    op.drop_table("never")
def upgrade():
    # op.drop_table("commented")
    op.create_index(op.f("ix_a"), TABLE, ["a"])
    op.create_table(TABLE,  # a comment
        sa.Column('id', sa.Numeric(10, 2)), sa.PrimaryKeyConstraint("id"), sa.Column(name=u"no" "te"), schema="public")
    helper()
    with op.batch_alter_table("users") as batch:
        batch.drop_column("age")
        batch.alter_column("a", new_column_name="b")
        batch.drop_index("ix_b")
    op.execute(sa.text("""ALTER TABLE t
        ADD c text DEFAULT 'x'"""))
    op.drop_column(column_name="d", table_name="t")
    for TABLE in tables:
        op.drop_table(TABLE)
    op.execute(f"DROP TABLE {TABLE}")
`;

test('Alembic operations are read in source order, through constants, helpers, batches and SQL', () => {
  const { changes, unread, errorAt } = readAlembic(SCRIPT);
  assert.deepEqual(brief(changes), [
    'index_add ix_a',
    'create orders',
    'add orders.id',
    'add orders.note',
    'rename audit.a',
    'remove users.age',
    'rename users.a',
    'index_remove ix_b',
    'add t.c',
    'remove t.d',
  ]);
  assert.deepEqual(
    [changes.flatMap(({ renamed_to }) => renamed_to ?? []), unread.length, errorAt],
    [['audit.b', 'users.b'], 2, undefined],
  );
});

test('damaged Python is read without failing', () => {
  const random = seeded(5);
  for (let round = 0; round < 150; round++) {
    const text = [...SCRIPT].filter(() => random.chance(0.985)).join('');
    for (const { entity_path, offset } of readAlembic(text).changes)
      assert.ok(entity_path && offset < text.length, text);
  }
  assert.notEqual(readAlembic('def upgrade(:\n').errorAt, undefined);
});

test('a migration that was renumbered or moved adds nothing again, in a clone of any name too', async () => {
  const { repo, importing } = exchange();
  const column = (name) => `ALTER TABLE users ADD COLUMN ${name} TEXT;`;
  repo.write({ 'db/003_a.sql': column('a'), 'db/20260101_b/migration.sql': column('b'), 'schema.sql': column('c') });
  assert.equal((await importing('.')).added, 3);
  repo.commit('Migrate');
  assert.equal((await exchange(repo.clone()).importing('.')).added, 0);
  repo.git('mv', 'db/003_a.sql', 'db/004_a.sql');
  repo.git('mv', 'db/20260101_b', 'db/20260202_b');
  repo.git('mv', 'schema.sql', 'db');
  assert.equal((await importing('.')).added, 0);
  repo.commit('Renumber', { 'db/005_again.sql': column('a') });
  assert.equal((await importing('.')).added, 1);
});

test("a migration beside the project is known alone and in its folder, though that folder's name starts alike", async () => {
  const { repo, importing } = exchange();
  const beside = new Folder(`${repo.path}-db`);
  beside.write({ '20260101_a/migration.sql': 'ALTER TABLE users ADD COLUMN a TEXT;' });
  assert.equal((await importing(`${beside.path}/20260101_a/migration.sql`)).added, 1);
  assert.equal((await importing(`${beside.path}/20260101_a`)).added, 0);
  assert.equal((await importing(beside.path)).added, 0);
  beside.write({ '20260303_a/migration.sql': 'ALTER TABLE users ADD COLUMN a TEXT;' });
  assert.equal((await importing(`${beside.path}/20260303_a/migration.sql`)).added, 1);
});
