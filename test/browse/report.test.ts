import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { report, writeReport } from '../../src/index.ts';
import { formatLine } from '../../src/record/line.ts';
import { chained, DAY, project } from '../helpers/store.ts';
import { CHROMIUM, launch } from './browser.ts';

test('report writes where it is told, but not over the log or through a link', async () => {
  const { repo, log } = project();
  await log('a.ts', 'add');
  const file = join(repo.path, 'out', 'page.html');
  assert.deepEqual(repo.json('report', '-o', 'out/page.html'), {
    file,
    events: 1,
    entities: 1,
    needs_review: 0,
    intact: true,
  });
  assert.ok(!repo.read('out/page.html').includes(repo.path));
  assert.match(repo.cli('report', '-o', '-').stdout, /^<!doctype html>.*<\/html>\n$/s);
  symlinkSync('out/page.html', join(repo.path, 'link.html'));
  assert.match(repo.cli('report', '-o', 'link.html').stderr, /symbolic link/);
  for (const args of [[], ['-o', '.selvedge/log.jsonl']]) assert.equal(repo.cli('report', ...args).status, 2);
  assert.equal(repo.logLines().length, 1);
});

const skip = !CHROMIUM && !process.env.CI && 'no Chromium is on PATH or named in CHROMIUM';

describe('the page', { skip }, () => {
  let browser;
  let shop;
  before(async () => {
    browser = await launch();
    shop = project();
    const { log, clock } = shop;
    await log('users.pan', 'reject', { reasoning: 'PCI scope', expires_when: 'date:2027-02-01', agent: 'gemini' });
    await log('prices.ts', 'modify', { reasoning: 'Cache prices', diff: '+const ttl = 60', agent: 'codex' });
    await log('prices.ts', 'revert', { reasoning: 'Old prices in a sale', agent: 'codex' });
    clock.now += 41 * DAY;
    await log('prices.ts', 'supersede', { reasoning: 'Updates are broadcast' });
    await log(`src/${'long'.repeat(40)}.ts`, 'add');
  });
  after(() => browser?.close());

  /** Fails the test on any error in the page, which a breach of its CSP is, and on any request but its own. */
  async function open(t, { store }, options = {}) {
    const url = pathToFileURL(writeReport(store, (await report(store)).result, 'page.html')).href;
    const page = await browser.newPage(options);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => faults.push(message.text()));
    page.on('request', (request) => request.url() === url || faults.push(request.url()));
    t.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(url);
    return page;
  }
  const texts = (page, selector) => page.locator(selector).allTextContents();
  const shows = (page, count) =>
    page.getByRole('status').getByText(count, { exact: true }).waitFor({ timeout: 10_000 });

  test('tells each story, what needs review and for how long, and the state of the chain', async (t) => {
    const page = await open(t, shop);
    assert.deepEqual(await texts(page, '.tile strong'), ['5', '1', '1', 'Intact']);
    assert.deepEqual(await texts(page, '.badge'), ['re-opened', 'rejected', 'in use']);
    assert.deepEqual(await texts(page, '.about strong'), ['tried', 'reverted', 're-opened', 'rejected', 'added']);
    assert.deepEqual(await texts(page, '.tag'), ['lifted', 'stands']);
    assert.deepEqual(await texts(page, '.queue li > *'), ['users.pan', 'expired for 10 days']);
  });

  test('searches and filters by keyboard alone, and keeps the view in its address', async (t) => {
    const page = await open(t, shop);
    await page.keyboard.press('/');
    await page.keyboard.type('TTL prices.ts');
    await shows(page, '1 event on 1 entity');
    assert.deepEqual(await texts(page, 'details[open] mark'), ['ttl']);
    await page.waitForURL(/q=TTL\+prices\.ts/);
    await page.reload();
    await shows(page, '1 event on 1 entity');
    for (const key of ['/', 'Backspace', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.waitForURL(/#view=standing$/);
    assert.deepEqual(await texts(page, 'h3'), ['users.pan']);
    for (const key of ['Shift+Tab', 'Enter', 'Shift+Tab', 'Shift+Tab', 'Shift+Tab', 'Home', 'Enter'])
      await page.keyboard.press(key);
    await shows(page, '3 events on 2 entities');
    await page.getByLabel('Agent').selectOption('codex');
    await shows(page, '2 events on 1 entity');
    await page.getByRole('button', { name: 'Clear' }).press('Enter');
    await shows(page, '5 events on 3 entities');
    await page.goBack();
    await shows(page, '2 events on 1 entity');
  });

  test('fits a phone, and follows the colour scheme', async (t) => {
    const page = await open(t, shop, { viewport: { width: 320, height: 640 }, colorScheme: 'dark' });
    await page.getByRole('button', { name: 'Filters' }).click();
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 320);
    const red = async () =>
      Number(/\d+/.exec(await page.evaluate('getComputedStyle(document.documentElement).backgroundColor')));
    assert.ok((await red()) < 50);
    await page.emulateMedia({ colorScheme: 'light' });
    assert.ok((await red()) > 200);
  });

  test('recorded text stays text', async (t) => {
    const hostile = project();
    const text = '</script><!--<script><img src=x onerror=alert(1)>$& (';
    const fields = ['reasoning', 'diff', 'agent', 'changeset_id', 'constraint', 'stale_when', 'project'];
    await hostile.log('<b>a\u202eb', 'reject', Object.fromEntries(fields.map((field) => [field, text])));
    const page = await open(t, hostile);
    await page.getByRole('searchbox').fill('$& (');
    await page.locator('.why mark').first().waitFor();
    assert.deepEqual(await texts(page, 'h3, .why'), ['<b>a\\u202eb', text]);
    assert.equal(await page.locator('img, b').count(), 0);
  });

  test('shows a broken chain and the line at fault', async (t) => {
    const edited = project();
    await edited.log('a.ts', 'reject');
    edited.repo.writeLog(edited.repo.logLines().map((line) => line.replace('reject of', 'praise of')));
    const page = await open(t, edited);
    assert.equal((await texts(page, '.tile strong')).at(-1), 'Broken');
    assert.match((await texts(page, '#chain li'))[0], /^fail.*a\.ts.*selvedge repair/);
    assert.deepEqual(await texts(page, '.alert'), ['altered']);
  });

  test('an empty log, and one with no dates, make a page too', async (t) => {
    await shows(await open(t, project()), 'Nothing is recorded yet.');
    const typed = project();
    typed.repo.writeLog(['{"entity_path":"a","change_type":"reject"}']);
    assert.deepEqual(await texts(await open(t, typed), '.alert'), ['unchained']);
  });

  test('a long history is drawn a page at a time, and one story on many files is told once', async (t) => {
    const large = project();
    const path = (at) => (at % 2 ? 'hot.ts' : `${at}.ts`);
    const changes = Array.from({ length: 4400 }, (_, at) => ({ change_type: 'modify', entity_path: path(at) }));
    const rejects = ['x', 'y', 'z'].map((entity_path) => ({ change_type: 'reject', entity_path, changeset_id: 'one' }));
    large.repo.writeLog(chained([...changes, ...rejects]).map(formatLine));
    const page = await open(t, large);
    await shows(page, '4,403 events on 2,204 entities');
    assert.deepEqual(await texts(page, '.also button'), ['y', 'x']);
    assert.equal(await page.locator('.card').count(), 25);
    await page.getByRole('button', { name: /timelines left/ }).click();
    assert.equal(await page.locator('.card').count(), 50);
    await page.getByRole('button', { name: /2,200 events/ }).click();
    assert.equal(await page.locator('.card', { hasText: 'hot.ts' }).locator('.step').count(), 104);
  });
});
