// What countersign mcp --listen does with requests that no official client would send.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { bearer, makeCertificate, startMcpOverHttp } from './support.js';

const endpoint = await startMcpOverHttp();
const usual = { ...bearer, accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
const initialize = rpc('initialize', { protocolVersion: '2025-11-25' });

async function begin(body, headers, { url = endpoint, ...options } = {}) {
  const given = Object.fromEntries(Object.entries({ ...usual, ...headers }).filter(([, value]) => value !== undefined));
  const request = (url.startsWith('https') ? https : http).request(url, { method: 'POST', headers: given, agent: false, ...options });
  return (await once(request.end(body), 'response'))[0];
}

async function send(...args) {
  const response = await begin(...args);
  return { status: response.statusCode, headers: response.headers, ...JSON.parse(await text(response) || '{}') };
}

const status = async (...args) => (await send(...args)).status;

function stateless(method, params = {}, headers = {}, revision = '2026-07-28') {
  const _meta = { 'io.modelcontextprotocol/protocolVersion': revision, 'io.modelcontextprotocol/clientCapabilities': {}, ...params._meta };
  return send(rpc(method, { ...params, _meta }),
    { 'mcp-protocol-version': revision, 'mcp-method': method, 'mcp-name': params.name ?? params.uri, ...headers });
}

test('only the token is let in', async () => {
  assert.equal(await status(initialize), 200);
  for (const authorization of [undefined, 'Bearer', 'Bearer cs_wrong', bearer.authorization + '0', bearer.authorization.replace('Bearer', 'Basic')]) {
    const refusal = await send(initialize, { authorization });
    assert.deepEqual([refusal.status, refusal.headers['www-authenticate']], [401, 'Bearer']);
  }
});

test('a web page is not answered, even with the token', async () => {
  const { port, origin } = new URL(endpoint);
  for (const headers of [{ host: `localhost:${port}` }, { host: `[::1]:${port}` }, { origin }])
    assert.equal(await status(initialize, headers), 200);
  for (const headers of [{ host: 'shop.example' }, { host: '127.0.0.1.shop.example' }, { origin: 'null' },
    { origin: 'http://127.0.0.1:1' }, { host: 'shop.example', origin: 'http://shop.example' }])
    assert.equal(await status(initialize, headers), 403, JSON.stringify(headers));
});

test('what is malformed gets its own status', async () => {
  assert.equal(await status(initialize, {}, { path: '/' }), 404);
  assert.equal(await status(initialize, {}, { method: 'PUT' }), 405);
  assert.equal(await status('', {}, { method: 'GET' }), 405);
  assert.equal(await status(initialize, { accept: 'text/html' }), 406);
  assert.equal(await status('', { 'content-length': 33 << 20 }), 413);
  assert.equal(await status(initialize, { 'content-type': 'text/plain' }), 415);
  for (const [body, code] of [['{', -32700], ['[]', -32600]]) {
    const refusal = await send(body);
    assert.deepEqual([refusal.status, refusal.error.code], [400, code]);
  }
});

test('a session lasts from initialize until it is deleted, and its stream with it', async () => {
  const session = { 'mcp-session-id': (await send(initialize)).headers['mcp-session-id'] };
  assert.equal(await status(rpc('ping')), 400);
  assert.equal(await status(rpc('ping'), session), 200);
  assert.equal((await send(rpc('ping'), { ...session, 'mcp-protocol-version': '1999-01-01' })).error.code, -32022);
  assert.equal(await status('{"jsonrpc": "2.0", "method": "notifications/initialized"}', session), 202);
  const stream = await begin('', session, { method: 'GET' });
  assert.equal(stream.headers['content-type'], 'text/event-stream');
  assert.equal(await status('', session, { method: 'DELETE' }), 200);
  await text(stream);
  assert.equal(await status(rpc('ping'), session), 404);
});

test('a request with no handshake must name its revision, and its headers must match it', async () => {
  const { result, headers } = await stateless('server/discover');
  assert.deepEqual([result.resultType, result.supportedVersions[0], result.cacheScope, headers['mcp-session-id']],
    ['complete', '2026-07-28', 'private', undefined]);
  assert.equal((await stateless('tools/call', { name: 'no_tool' }, { 'mcp-name': `=?base64?${btoa('no_tool')}?=` })).error.code, -32602);
  const list = { name: 'list_tasks' };
  for (const [answer, expected] of [
    [stateless('tools/list', {}, {}, '2099-01-01'), [400, -32022]],
    [stateless('tools/list', { _meta: { 'io.modelcontextprotocol/clientCapabilities': undefined } }), [400, -32602]],
    [stateless('tools/list', {}, { 'mcp-protocol-version': undefined }), [400, -32020]],
    [stateless('tools/list', {}, { 'mcp-protocol-version': '2025-11-25' }), [400, -32020]],
    [stateless('tools/call', list, { 'mcp-method': 'tools/list' }), [400, -32020]],
    [stateless('tools/call', list, { 'mcp-name': 'run_code' }), [400, -32020]],
    [stateless('tools/call', list, { 'mcp-name': '=?base64?!?=' }), [400, -32020]],
    [stateless('resources/read', { uri: 'countersign://artifacts' }, { 'mcp-name': undefined }), [400, -32020]],
    [stateless('ping'), [404, -32601]],
    [stateless('resources/subscribe', { uri: 'countersign://artifacts' }), [404, -32601]],
  ]) {
    const refusal = await answer;
    assert.deepEqual([refusal.status, refusal.error.code], expected, refusal.error.message);
  }
});

test('it leaves loopback only with TLS, and starts only with a token that works', async () => {
  const refusal = (listen, token = process.env.COUNTERSIGN_TOKEN) => spawnSync('countersign', ['mcp', '--listen', listen],
    { encoding: 'utf8', timeout: 20000, env: { ...process.env, COUNTERSIGN_TOKEN: token } }).stderr;
  assert.match(refusal('0.0.0.0:0'), /in the clear/);
  assert.match(refusal('127.0.0.1:0', 'cs_wrong'), /token/);

  const { certificate, key } = makeCertificate('server');
  const url = await startMcpOverHttp('--tls-certificate', certificate, '--tls-key', key);
  const secure = { url, ca: readFileSync(certificate), servername: '' };
  assert.equal(await status(initialize, { origin: 'http://127.0.0.1' }, secure), 403);
  const opened = await send(initialize, { origin: new URL(url).origin }, secure);
  const session = { 'mcp-session-id': opened.headers['mcp-session-id'] };
  const call = async (name, args) => text(await begin(rpc('tools/call', { name, arguments: args }), session, secure));
  const [task] = /task-\w+/.exec(await call('start_task', { policy: 'plain' }));
  assert.match(await call('run_code', { task, code: 'import time; time.sleep(0.7); 6 * 7' }), /^data: .*"value":"42"/m);
});
