import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { BedrockAgentCoreControl } from '@aws-sdk/client-bedrock-agentcore-control';
import { chromium } from 'playwright-core';
import { clientOf, heardBySite, signed, site, startAgentCore } from './support.js';

const settings = await startAgentCore();
const client = clientOf(settings);

async function open(context, options, browserIdentifier = 'aws.browser.v1') {
  const { sessionId, streams } = await client.startBrowserSession({ browserIdentifier, ...options });
  const session = { browserIdentifier, sessionId };
  context.after(() => client.stopBrowserSession(session));
  const { streamEndpoint, streamStatus } = streams.automationStream;
  const act = async action => Object.values((await client.invokeBrowser({ ...session, action })).result)[0];
  const attach = async () => chromium.connectOverCDP(streamEndpoint, { headers: await signed(streamEndpoint) });
  return { session, streamEndpoint, streamStatus, act, attach };
}

test('Playwright drives it, and still meets the gateway', async context => {
  const { attach, streamEndpoint } = await open(context);
  await assert.rejects(chromium.connectOverCDP(streamEndpoint), /403/);
  const browser = await attach();
  const [usual] = browser.contexts();
  assert.equal(usual.pages().length, 1);
  for (const page of [usual.pages()[0], await usual.newPage(), await (await browser.newContext()).newPage()]) {
    await page.goto(`${site}/shop/index.html`);
    await page.getByText('Buy').click();
    assert.equal(await page.locator('button').textContent(), 'Bought');
    assert.equal(await page.evaluate(() => fetch('echo', { method: 'POST' }).then(answer => answer.status)), 403);
    assert.equal((await page.goto(`${site}/admin/index.html`)).status(), 403);
  }
  const page = usual.pages()[0];
  assert.equal((await page.evaluate(text => text + text, 'é'.repeat(2 << 20))).length, 4 << 20);
  assert.equal((await page.screenshot()).toString('latin1', 1, 4), 'PNG');

  const direct = await (await browser.newContext({ proxy: { server: 'http://127.0.0.1:1', bypass: '*' } })).newPage();
  assert.equal((await direct.goto(`${site}/admin/index.html`)).status(), 403);
  assert.ok(heardBySite().every(line => line.startsWith('GET /shop/')), heardBySite().join());
  await page.goto(`${site}/shop/index.html`);
  await browser.close();
  assert.equal(await (await attach()).contexts()[0].pages().find(each => each.url().includes('/shop/')).title(), 'Shop');
});

test('each action reaches the page', async context => {
  const { session, act, attach } = await open(context, { viewPort: { width: 800, height: 600 } });
  assert.deepEqual((await client.getBrowserSession(session)).viewPort, { width: 800, height: 600 });
  const page = (await attach()).contexts()[0].pages()[0];
  await page.goto(`${site}/shop/index.html`);
  await page.evaluate(() => {
    window.heard = [];
    for (const type of ['mousedown', 'mouseup', 'dblclick']) addEventListener(type, event => heard.push(`${type} ${event.x}`));
    addEventListener('mousemove', event => (window.at = [event.x, event.y]));
  });
  const succeed = async action => assert.deepEqual(await act(action), { status: 'SUCCESS' });

  await succeed({ mouseMove: { x: 500, y: 400 } });
  assert.deepEqual(await page.evaluate('at'), [500, 400]);
  await succeed({ mouseDrag: { startX: 500, startY: 400, endX: 600, endY: 400 } });
  await succeed({ mouseClick: { x: 20, y: 20, clickCount: 2 } });
  assert.deepEqual((await page.evaluate('heard')).filter((_, index) => index < 2 || index > 5), ['mousedown 500', 'mouseup 600', 'dblclick 20']);
  await succeed({ keyType: { text: 'wrong' } });
  await succeed({ keyShortcut: { keys: ['ctrl', 'a'] } });
  await succeed({ keyType: { text: 'Bolt é.xx' } });
  await succeed({ keyPress: { key: 'backspace', presses: 2 } });
  assert.equal(await page.inputValue('input'), 'Bolt é.');
  await succeed({ mouseScroll: { x: 400, y: 300, deltaY: -300 } });
  await page.waitForFunction('scrollY === 300');

  const picture = Buffer.from((await act({ screenshot: { format: 'PNG' } })).data);
  assert.deepEqual([picture.readUInt32BE(16), picture.readUInt32BE(20)], [800, 600]);
  assert.match((await act({ mouseClick: { x: 900, y: 1 } })).error, /outside the view/);
  assert.equal((await act({ keyPress: { key: 'no such key' } })).status, 'FAILED');
  await assert.rejects(act({ mouseClick: { x: 1 } }), { name: 'ValidationException' });
});

test('an action that falls short is a failure', async context => {
  const { act, attach } = await open(context);
  const page = (await attach()).contexts()[0].pages()[0];
  await page.goto(`${site}/shop/index.html`);
  assert.match((await act({ keyType: { text: 'bolt' } })).error, /no field/);
  await page.evaluate(() => addEventListener('click', () => fetch('/admin/more')));
  const { status, error } = await act({ mouseClick: { x: 500, y: 400 } });
  assert.equal(status, 'FAILED');
  assert.match(error, /was refused.*\/admin\/more.*Only these requests/s);
});

test('the stream ends when it is disabled, and with its session', async context => {
  const { session, attach } = await open(context);
  const set = streamStatus => client.updateBrowserStream({ ...session, streamUpdate: { automationStreamUpdate: { streamStatus } } });
  let ended = once(await attach(), 'disconnected');
  assert.equal((await set('DISABLED')).streams.automationStream.streamStatus, 'DISABLED');
  await ended;
  await assert.rejects(attach(), /403/);
  await set('ENABLED');
  ended = once(await attach(), 'disconnected');
  await client.stopBrowserSession(session);
  await ended;
  await assert.rejects(attach(), /404/);
  const { items } = await client.listBrowserSessions({ browserIdentifier: session.browserIdentifier, status: 'TERMINATED' });
  assert.equal(items[0].sessionId, session.sessionId);
});

test('the stream needs a policy that shares files', async context => {
  const { browserSummaries } = await new BedrockAgentCoreControl(settings).listBrowsers({ type: 'CUSTOM' });
  for (const [name, screenshot] of [['shares_output', 'SUCCESS'], ['shares_nothing', 'FAILED']]) {
    const { streamStatus, act, attach } = await open(context, {}, browserSummaries.find(each => each.name === name).browserId);
    assert.equal(streamStatus, 'DISABLED');
    await assert.rejects(attach(), /403.*shares = /s);
    const { status, error } = await act({ screenshot: {} });
    assert.equal(status, screenshot, error);
  }
});
