// What countersign agentcore does with requests that no official client would send.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { clientOf, credentials, makeCertificate, signed, startAgentCore } from './support.js';

const settings = await startAgentCore();
const client = clientOf(settings);
const interpreter = { codeInterpreterIdentifier: 'aws.codeinterpreter.v1' };
const { sessionId } = await client.startCodeInterpreterSession(interpreter);
const url = `${settings.endpoint}/code-interpreters/aws.codeinterpreter.v1/tools/invoke`;
const sessionHeader = 'x-amzn-code-interpreter-session-id';
const body = JSON.stringify({ name: 'executeCode', arguments: { code: 'runs += 1' } });
const sign = options => signed(url, { method: 'POST', body, headers: { [sessionHeader]: sessionId }, ...options });
const dial = () => connect(new URL(url).port, '127.0.0.1');

async function python(code) {
  const { stream } = await client.invokeCodeInterpreter({ ...interpreter, sessionId, name: 'executeCode', arguments: { code } });
  for await (const { result } of stream) return result.structuredContent.stdout;
}

async function post(headers, content = body, to = url) {
  const response = await fetch(to, { method: 'POST', headers, body: content });
  const { message, reason } = response.ok ? {} : await response.json();
  return `${response.status} ${response.headers.get('x-amzn-errortype')} ${reason ?? '-'} ${message}`;
}

await python('runs = 0');

test('only a request that is signed as it stands runs', async () => {
  const minutes = count => new Date(Date.now() + count * 60000);
  const denied = /^403 AccessDeniedException/;
  assert.match(await post({ [sessionHeader]: sessionId }), denied);
  assert.match(await post(await sign(), body.replace('1', '2')), denied);
  assert.match(await post(await sign(), body, url + '?added=1'), denied);
  assert.match(await post({ ...(await sign()), [sessionHeader]: 'task0' }), denied);
  assert.match(await post({ ...(await sign({ headers: {} })), [sessionHeader]: sessionId }), denied);
  assert.match(await post(await sign({ headers: { 'x-amz-content-sha256': 'UNSIGNED-PAYLOAD' } })), denied);
  assert.match(await post(await sign({ service: 's3' })), denied);
  for (const count of [-6, 6]) assert.match(await post(await sign({ signingDate: minutes(count) })), /^403 .*expired/);
  for (const wrong of [{ accessKeyId: 'owner' }, { secretAccessKey: 'cs_wrong' }]) {
    const stranger = clientOf({ ...settings, credentials: { ...credentials, ...wrong } });
    await assert.rejects(stranger.startCodeInterpreterSession(interpreter), { name: 'AccessDeniedException' });
  }
  assert.equal(await python('runs'), '0');
  assert.match(await post(await sign({ signingDate: minutes(-4) })), /^200/);
  assert.equal(await python('runs'), '1');
});

test('a malformed body or an unknown route gets an error in AWS\'s shape', async () => {
  for (const bad of ['{"name":', '[]', '['.repeat(100000)])
    assert.match(await post(await sign({ body: bad }), bad), /^400 ValidationException CannotParse/);
  for (const path of ['/', '/runtimes/a%20b?x=%C3%A9&a=', '/browsers/aws.browser.v1/tools/invoke']) {
    const to = settings.endpoint + path;
    assert.match(await post(await signed(to, { method: 'POST', body }), body, to), /^404 ResourceNotFoundException/);
  }
});

test('what is not HTTP, or is too large, is refused before it is read', async () => {
  const head = Object.entries(await sign()).map(([name, value]) => `${name}: ${value}\r\n`).join('');
  const start = `POST ${new URL(url).pathname} HTTP/1.1\r\n${head}`;
  for (const [bytes, words] of [
    ['\0\x01 nonsense\r\n\r\n', /not an HTTP request/],
    [`${start}content-length: -1\r\n\r\n`, /not an HTTP request/],
    [`${start}content-length: 1\r\ncontent-length: 2\r\n\r\n`, /not an HTTP request/],
    [`${start}transfer-encoding: chunked\r\n\r\n0\r\n\r\n`, /Content-Length/],
    [`${start}filler: ${'x'.repeat(2 << 20)}`, /headers can be .* at most/],
    [`${start}content-length: 1000000000000\r\n\r\n`, /136 MiB at most/],
  ]) {
    const socket = dial();
    socket.write(bytes);
    const answer = await text(socket);
    assert.match(answer, /^HTTP\/1.1 400 .*ValidationException/s);
    assert.match(answer, words);
  }
  assert.equal(await python('runs'), '1');
});

test('silent clients hold up nobody, and are dropped', async () => {
  const silent = Array.from({ length: 40 }, dial);
  for (const socket of silent.slice(20)) socket.write('POST / HTTP/1.1\r\n');
  let dropped = 0;
  const ends = silent.map(socket => text(socket).then(() => ++dropped));
  assert.ok((await clientOf(settings).getCodeInterpreterSession({ ...interpreter, sessionId })).status && dropped === 0);
  await Promise.all(ends);
});

test('a stranger who promises a large body takes no room from a known client', async () => {
  const head = Object.entries(await sign()).map(([name, value]) => `${name}: ${value}\r\n`).join('');
  await python('1');
  const stranger = dial();
  stranger.write(`POST / HTTP/1.1\r\n${head}content-length: ${136 << 20}\r\nexpect: 100-continue\r\n\r\n`);
  await once(stranger, 'data');
  const content = [{ path: 'a', text: 'x'.repeat(3 << 20) }];
  const { $metadata } = await client.invokeCodeInterpreter({ ...interpreter, sessionId, name: 'writeFiles', arguments: { content } });
  assert.deepEqual([$metadata.attempts, stranger.readableEnded], [1, false]);
  stranger.destroy();
});

test('it leaves loopback only with TLS', async () => {
  const refusal = (...args) => spawnSync('countersign', ['agentcore', ...args], { encoding: 'utf8', timeout: 20000 }).stderr;
  assert.match(refusal('--listen', '0.0.0.0:0'), /in the clear/);
  assert.match(refusal('--listen', '8731'), /IP address and a port/);
  assert.match(refusal('--listen', '127.0.0.1:0', '--policy', 'other'), /plain, shares-nothing/);

  const [{ certificate, key }, other] = [makeCertificate('server'), makeCertificate('other')];
  const tls = keyFile => ['--tls-certificate', certificate, '--tls-key', keyFile];
  assert.match(refusal('--listen', '127.0.0.1:0', ...tls(other.key)), /does not hold the certificate's/);
  const requestHandler = { httpsAgent: { ca: readFileSync(certificate) } };
  const secure = clientOf({ ...(await startAgentCore(...tls(key))), requestHandler });
  const blob = Buffer.alloc(5 << 20, 0);
  const use = (name, args) => secure.invokeCodeInterpreter({ ...interpreter, sessionId, name, arguments: args });
  for await (const { result } of (await use('writeFiles', { content: [{ path: 'a', blob }] })).stream) assert.ok(!result.isError);
  for await (const { result } of (await use('readFiles', { paths: ['a'] })).stream)
    assert.ok(blob.equals(result.content[0].resource.blob));
  const { streams } = await secure.startBrowserSession({ browserIdentifier: 'aws.browser.v1' });
  const { streamEndpoint } = streams.automationStream;
  assert.match(streamEndpoint, /^wss:/);

  // Playwright trusts only the certificates that its process started with.
  const drive = `(async (endpoint, headers) => {
    const browser = await require('playwright-core').chromium.connectOverCDP(endpoint, { headers: JSON.parse(headers) });
    console.log((await browser.contexts()[0].pages()[0].evaluate(text => text + text, 'é'.repeat(2 << 20))).length);
    await browser.close();
  })(...process.argv.slice(1))`;
  const doubled = execFileSync(process.execPath, ['-e', drive, streamEndpoint, JSON.stringify(await signed(streamEndpoint))], {
    env: { ...process.env, NODE_EXTRA_CA_CERTS: certificate }, timeout: 60000,
  });
  assert.equal(Number(doubled), 4 << 20);
});
