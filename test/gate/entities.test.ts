import assert from 'node:assert/strict';
import { test } from 'node:test';
import { editFromReplacements, editFromTexts } from '../../src/recall/edits/edit.ts';
import { entitiesOf } from '../../src/recall/edits/entities.ts';
import { hitsFor, judge, lines, outcomeOf, reject, reverted } from './setup.ts';

const COLUMN = reverted('users.sso_token', { change_type: 'add', entity_type: 'column' });

/** Each case is a file and its text, in which the line that starts with `+` is the one that the edit adds. */
function cases(title, events, expected, files) {
  for (const [path, ...text] of files) {
    test(`${title}: ${path} ${text
      .find((line) => line.startsWith('+'))
      .slice(1, 60)
      .trim()}`, async () => {
      const before = lines(...text.filter((line) => !line.startsWith('+')));
      const after = lines(...text.map((line) => line.replace(/^\+/, '')));
      assert.equal(await judge(events, path, before, after), expected);
      const asOnWindows = (clean) => `\uFEFF${clean.replaceAll('\n', '\r\n')}`;
      assert.equal(await judge(events, path, asOnWindows(before), asOnWindows(after)), expected, 'with a BOM and CRLF');
    });
  }
}

cases('a reverted column is denied', COLUMN, 'deny', [
  ['migrations/003.sql', '+ALTER TABLE users ADD COLUMN sso_token TEXT;'],
  ['db/x.sql', '+alter table public."users"', '+  add if not exists SSO_TOKEN text;'],
  ['schema.sql', 'CREATE TABLE users (', '  id INT,', '+  sso_token TEXT,', '  email TEXT', ');'],
  ['src/setup.ts', "+await db.query('ALTER TABLE users ADD sso_token text');"],
  ['app/models.py', 'class User(models.Model):', '    """A person."""', '+    sso_token = models.TextField()'],
  ['app/db.py', 'class Account(Base):', '    __tablename__ = "users"', '+    sso_token: Mapped[str] = mapped_column()'],
  ['prisma/schema.prisma', 'model User {', '  id Int @id', '+  ssoToken String?', '}'],
  ['src/db/tables.ts', "export const users = pgTable('users', {", "+  ssoToken: text('sso_token'),", '});'],
  ['src/user.ts', '@Entity()', 'export class User {', '+  @Column()', '+  ssoToken: string;', '}'],
  ['store/user.go', 'type User struct {', '\tID int', '+\tToken string `gorm:"column:sso_token"`', '}'],
  ['src/model/User.java', '@Entity', 'public class User {', '+    private String ssoToken;', '}'],
  [
    'db/migrate/1.rb',
    'class X < ActiveRecord::Migration[7.1]',
    '  def change',
    '+    add_column :users, :sso_token, :text',
  ],
  ['db/schema.rb', '  create_table "users" do |t|', '+    t.string "sso_token"', '  end'],
  ['alembic/1.py', 'def upgrade():', '+    op.add_column(', '+        "users", sa.Column("sso_token", sa.Text()))'],
  [
    'alembic/2.py',
    'def upgrade():',
    '    with op.batch_alter_table("users") as b:',
    '+        b.add_column(sa.Column("sso_token"))',
  ],
  ['app/migrations/2.py', '+migrations.AddField(', "+    model_name='user',", "+    name='sso_token',", '+)'],
  ['migrations/2.js', "  await knex.schema.alterTable('users', (t) => {", "+    t.text('sso_token');", '  });'],
]);

cases('a reverted column lets pass', COLUMN, 'pass', [
  ['migrations/4.sql', '+-- ALTER TABLE users ADD COLUMN sso_token TEXT;'],
  ['migrations/4.sql', '/*', '+ALTER TABLE users ADD COLUMN sso_token TEXT;', '*/'],
  ['migrations/4.sql', '+ALTER TABLE users DROP COLUMN sso_token;'],
  ['migrations/4.sql', '+ALTER TABLE users_archive ADD COLUMN sso_token TEXT;'],
  ['migrations/4.sql', '+ALTER TABLE users ADD COLUMN sso_token_hash TEXT;'],
  ['migrations/4.sql', '+SELECT users.sso_token FROM users;'],
  ['migrations/4.down.sql', '+ALTER TABLE users ADD COLUMN sso_token TEXT;'],
  ['migrations/5.sql', '-- +goose Down', '+ALTER TABLE users ADD COLUMN sso_token TEXT;'],
  ['alembic/3.py', 'def downgrade():', '+    op.add_column("users", sa.Column("sso_token", sa.Text()))'],
  ['migrations/3.js', "  knex.schema.alterTable('users', (t) => {", "+    t.dropColumn('sso_token');", '  });'],
  ['docs/schema.md', '+ALTER TABLE users ADD COLUMN sso_token TEXT;'],
  ['app/models.py', 'class User(Model):', '    id = Field()', '+    # sso_token = Field()'],
  ['app/models.py', 'class User(Model):', '    """', '+    sso_token: gone', '    """', '    id = Field()'],
  ['app/models.py', 'class User(Model):', '    def login(self):', '+        sso_token = fetch()'],
  ['app/models.py', 'class User(Model):', '    id = Field()', 'class Session(Model):', '+    sso_token = Field()'],
  ['src/view.ts', 'class User {', '+  ssoToken: string;', '}'],
  ['schema.sql', 'CREATE TABLE users (', '  sso_token TEXT,', '+  email TEXT', ');'],
]);

cases('a rejected table', reject('audit_entries'), 'deny', [
  ['a.sql', '+CREATE TABLE audit_entries (id INT);'],
  ['models.py', '+class AuditEntry(Model):', '+    id = Field()'],
]);
cases('a verdict on a table is context for its columns', reject('users', 'Rejected sharding.'), 'context', [
  ['a.sql', '+ALTER TABLE users ADD COLUMN age INT;'],
]);

const PACKAGES = ['lodash', 'Flask_Login', 'serde', 'github.com/pkg/errors', '@scope/kit'].flatMap((name) =>
  reject(`deps/${name}`),
);
cases('a rejected package is denied', PACKAGES, 'deny', [
  ['package.json', '{ "dependencies": {', '+  "lodash": "^4",', '  "zod": "3" } }'],
  ['web/package.json', '+{"devDependencies":{"@scope/kit":"workspace:*"}}'],
  ['requirements-dev.txt', 'flask', '+flask-login[x]>=0.6  # sessions'],
  ['pyproject.toml', '[project]', 'dependencies = [', '  "a[b]",', '+  "Flask-Login>=0.6",', ']'],
  ['pyproject.toml', '[project]', "+dependencies = ['a', 'flask-login']"],
  ['pyproject.toml', '[dependency-groups]', '+dev = ["pytest", "flask-login"]'],
  ['pyproject.toml', '[tool.poetry.dependencies]', '+flask-login = "^0.6"'],
  ['Cargo.toml', '[dev-dependencies]', '+serde = { version = "1" }'],
  ['Cargo.toml', '+[dependencies.serde]', '+version = "1"'],
  ['go.mod', 'require (', '+\tgithub.com/pkg/errors v0.9.1', ')'],
  ['Gemfile', "+gem 'lodash', '~> 1'"],
  ['pom.xml', '+<dependency>', '+  <groupId>x</groupId>', '+  <artifactId>lodash</artifactId>'],
  ['build.gradle.kts', '+implementation("org.x:lodash:1.0")'],
]);
cases('a rejected package lets pass', PACKAGES, 'pass', [
  ['package.json', '{ "dependencies": {', '+  "lodash.merge": "^4"', '} }'],
  ['package.json', '{ "scripts": {', '+  "lodash": "echo"', '} }'],
  ['package.json', '{ "overrides": {', '+  "lodash": "4.17.21"', '} }'],
  ['package.json', '{ "dependencies": {', '  "lodash": "^4",', '+  "zod": "3" } }'],
  ['package-lock.json', '{ "dependencies": {', '+  "lodash": "^4"', '} }'],
  ['requirements.txt', '+# flask-login'],
  ['Cargo.toml', '[features]', '+serde = []'],
  ['Cargo.toml', '[dependencies]', '+uuid = { features = ["serde"] }'],
  ['go.mod', 'require (', '+\tgithub.com/pkg/errors v0.9.1 // indirect', ')'],
  ['src/a.ts', '+// lodash would be shorter'],
]);

const VARIABLE = reject('env/REDIS_URL');
cases('a rejected variable is denied', VARIABLE, 'deny', [
  ['src/a.ts', '+const url = process.env.REDIS_URL;'],
  ['src/a.ts', '+const { REDIS_URL } = process.env;'],
  ['a.py', '+url = os.environ.get("REDIS_URL")'],
  ['.env.example', '+REDIS_URL=redis://localhost'],
  ['compose.yaml', 'environment:', '+  - REDIS_URL=x'],
  ['run.sh', '+echo "we connect to $REDIS_URL now"'],
]);
cases('a rejected variable lets pass', VARIABLE, 'pass', [
  ['src/a.ts', '+// process.env.REDIS_URL is gone'],
  ['src/a.ts', "+log('the env var REDIS_URL is ignored');"],
  ['src/a.ts', '+const url = process.env.REDIS_URL_OLD;'],
  ['src/a.ts', '+delete process.env.REDIS_URL;'],
  ['src/a.ts', 'use(process.env.REDIS_URL);', '+check(process.env.REDIS_URL);'],
  ['README.md', '+Do not set the env variable REDIS_URL.'],
]);

test('a hit names the verdict, the file and what the edit does', async () => {
  const edit = editFromTexts('migrations/003.sql', undefined, 'ALTER TABLE users ADD COLUMN sso_token TEXT;');
  const [{ verdict, ...hit }, ...others] = await hitsFor(COLUMN, { edits: [edit] });
  assert.equal(verdict.record.id, 'reverted users.sso_token');
  assert.deepEqual(hit, { denies: true, path: 'migrations/003.sql', why: 'adds the column users.sso_token' });
  assert.deepEqual(others, []);
});

test('a superseded verdict stops nothing', async () => {
  const lifted = [...COLUMN, { change_type: 'supersede', entity_path: 'users.sso_token', supersedes: COLUMN[1].id }];
  assert.equal(await judge(lifted, 'a.sql', '', 'ALTER TABLE users ADD COLUMN sso_token TEXT;'), 'pass');
});

test('taking a package out passes, and another version of it is context', async () => {
  const manifest = (version) => JSON.stringify({ dependencies: { lodash: version } }, null, 2);
  assert.equal(await judge(PACKAGES, 'package.json', manifest('4'), manifest(undefined)), 'pass');
  assert.equal(await judge(PACKAGES, 'package.json', manifest('4'), manifest('5')), 'context');
});

test('a reverted upgrade is denied when the same version comes back', async () => {
  const upgrade = reverted('deps/react', { diff: '-    "react": "^18.2.0",\n+    "react": "^19.0.0",' });
  const manifest = (version) => JSON.stringify({ dependencies: { react: version } }, null, 2);
  assert.equal(await judge(upgrade, 'package.json', manifest('^18.2.0'), manifest('^19.0.0')), 'deny');
  assert.equal(await judge(upgrade, 'package.json', manifest('^18.2.0'), manifest('^18.3.1')), 'context');
});

test('a piece of a manifest is enough when the file cannot be read', async () => {
  const replacement = { oldText: '"zod": "3"', newText: '"zod": "3",\n"lodash": "^4"' };
  const edit = editFromReplacements('package.json', [replacement], () => undefined);
  assert.equal(await outcomeOf(PACKAGES, { edits: [edit] }), 'deny');
});

test('the entities of a change include removals and new versions, but no comment', async () => {
  const edits = [
    editFromTexts('a.sql', '', '-- DROP TABLE a;\nALTER TABLE users DROP COLUMN age;'),
    editFromTexts(
      'package.json',
      '{"version":"1","dependencies":{"a":"1"}}',
      '{"version":"2","dependencies":{"a":"2"}}',
    ),
    editFromTexts('a.ts', '', 'process.env.PORT'),
  ];
  const found = (await entitiesOf({ edits, installs: ['b'] })).map(({ action, entity }) => `${action} ${entity}`);
  assert.deepEqual(found, ['adds deps/b', 'removes users.age', 'changes deps/a', 'adds env/PORT']);
});
