// The protocol's own conformance suite, against countersign mcp --listen. It can send no token, and it calls tools
// and resources by the names that its sample server has. So a proxy adds the token and puts real ones in their
// place. Responses pass through untouched.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { bearer, startMcpOverHttp } from './support.js';
import { connect, use } from './mcp-clients.js';

const claimed = [
  'server-initialize', 'ping', 'server-sse-multiple-streams', 'dns-rebinding-protection',
  'tools-list', 'tools-call-simple-text', 'tools-call-image', 'tools-call-error', 'tools-call-with-progress',
  'resources-list', 'resources-read-text', 'resources-subscribe', 'resources-unsubscribe',
];
const unclaimed = [
  /^(prompts|completion|logging|elicitation)-/, /^tools-call-(with-logging|sampling|elicitation)$/,
  // No tool gives audio or an embedded resource, and no resource is binary.
  /^tools-call-(audio|embedded-resource|mixed-content)$/, /^resources-read-binary$/,
  // This wants the sample server's own text. mcp-transports.test.js reads through the template.
  /^resources-templates-read$/,
];

const endpoint = await startMcpOverHttp();
const client = await connect({ sdk: 1, endpoint });
const { task } = await use(client, 'start_task', { policy: 'plain' });
const python = code => ({ name: 'run_code', arguments: { task, code } });
const standIns = {
  test_simple_text: python('print("text")'),
  test_image_content: python('import matplotlib.pyplot as p; p.plot([1]); p.show()'),
  test_error_handling: python('1 / 0'),
  test_tool_with_progress: python('import time\nfor step in range(4): print(step, flush=True); time.sleep(0.3)'),
  'test://static-text': { uri: 'countersign://artifacts' },
  'test://watched-resource': { uri: 'countersign://artifacts' },
};

function withStandIns(body) {
  const message = JSON.parse(body);
  if (message.params) Object.assign(message.params, standIns[message.params.name ?? message.params.uri]);
  return JSON.stringify(message);
}

const proxy = createServer(async (incoming, outgoing) => {
  const given = await text(incoming);
  const body = given && withStandIns(given);
  const headers = { ...incoming.headers, ...bearer, 'content-length': Buffer.byteLength(body) };
  const onward = request(endpoint, { method: incoming.method, headers, agent: false }, response => {
    outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
    response.pipe(outgoing);
  });
  onward.on('error', () => outgoing.destroy()).end(body);
  outgoing.on('close', () => onward.destroy());
}).listen(0, '127.0.0.1');
await once(proxy, 'listening');
after(() => proxy.close());

const folder = `${process.env.HOME}/conformance`;
const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
await once(spawn(process.env.NEWER_NODE, ['node_modules/.bin/conformance', 'server', '--url', url, '--output-dir', folder],
  { stdio: ['ignore', 'ignore', 'inherit'] }), 'exit');
const results = new Map(readdirSync(folder).map(name => [
  /^server-(.*)-\d{4}-\d\d-\d\dT/.exec(name)[1], JSON.parse(readFileSync(`${folder}/${name}/checks.json`)),
]));

for (const scenario of claimed) {
  test(scenario, () => {
    const checks = results.get(scenario).filter(check => check.status !== 'INFO');
    assert.ok(checks.length > 0);
    assert.deepEqual(checks.filter(check => check.status !== 'SUCCESS'), []);
  });
}

test('every other scenario is for something that the server does not claim', () => {
  const others = [...results.keys()].filter(name => !claimed.includes(name));
  assert.deepEqual(others.filter(name => !unclaimed.some(form => form.test(name))), []);
  assert.deepEqual(client.getServerCapabilities(), { tools: { listChanged: true }, resources: { subscribe: true } });
});
