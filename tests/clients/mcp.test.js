import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { call, client, connect, open, refused, succeed } from './mcp-calls.js';
import { everyByte, heardBySite, site, start, titlesFound } from './support.js';

test('no tool approves, and each is described and answers', async () => {
  const { tools } = await client.listTools();
  assert.equal(tools.length, 18);
  for (const tool of tools) {
    assert.doesNotMatch(tool.name, /approv|release|sign/);
    await refused(tool.name, { slip: 1 }, /has no argument "slip"/);
  }
  await client.ping();
  await assert.rejects(client.callTool({ name: 'approve' }), { code: -32602 });
});

test('tools that discard or overwrite say so', async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.filter(tool => tool.annotations.destructiveHint).map(tool => tool.name), ['end_task', 'write_file', 'remove_file']);
});

test('a result stays under 50,000 characters, unless more is asked for', async () => {
  const task = await open();
  const short = async (name, args) => {
    const answer = await succeed(name, { task, ...args });
    assert.ok(JSON.stringify(answer.result).length < 50000, name);
    return answer;
  };
  const code = `import sys
print("first", "x" * 99999, "last"); print("\\x01\\U0001f529" * 99999, file=sys.stderr)
open("quotes", "w").write('"' * 30000)
for number in range(1000): open(f"file-with-a-long-name-{number}", "w").close()
"y" * 99999`;
  const { stdout, stderr } = await short('run_code', { code });
  assert.match(stdout, /^first x{1000,}\n\[.* left out.*\]\nx{1000,} last\n$/);
  assert.ok(stderr.includes('\u{1f529}') && !stderr.includes('\ufffd'));
  const { entries, left_out: leftOut, said } = await short('list_files');
  assert.deepEqual([entries.length + leftOut.entries, JSON.parse(said).entries], [1000, entries]);
  let read = '';
  for (let offset = 0; offset !== undefined;) {
    const piece = await short('read_file', { path: 'quotes', offset });
    read += piece.text;
    offset = piece.next_offset;
  }
  assert.ok(read === '"'.repeat(30000));
  assert.ok(read === (await succeed('read_file', { task, path: 'quotes', length: 30000 })).text);
});

test('policies say what they allow', async () => {
  const plain = (await succeed('list_policies')).policies.find(policy => policy.name === 'plain');
  assert.deepEqual([plain.tools, plain.shares], [['code', 'browser'], 'files']);
  assert.deepEqual([plain.artifacts[0].file, plain.artifacts[0].effects], ['report.csv', ['out']]);
  assert.match(plain.network, /GET http:.*\/shop\/\*/);
});

test('a task keeps its state, for a later server too, until it ends', async () => {
  const task = await open();
  await succeed('run_code', { task, code: 'x = 20' });
  const later = await connect();
  const { content } = await later.callTool({ name: 'run_code', arguments: { task, code: 'print("é"); x + 1' } });
  await later.close();
  assert.deepEqual(content.map(block => block.text), ['é\n', '21']);
  assert.equal((await succeed('run_code', { task, language: 'shell', code: 'echo $((2 + 3))' })).stdout, '5\n');
  assert.equal((await succeed('run_code', { task, language: 'javascript', code: '[1].length' })).value, '1');
  await refused('run_code', { task, code: '1 / 0' }, /ZeroDivisionError/);

  const { result } = await succeed('run_code', { task, code: 'import matplotlib.pyplot as p; p.plot([x]); p.show()' });
  assert.deepEqual(result.content.map(block => block.mimeType), ['image/png']);
  assert.equal(result.structuredContent.figures.count, 1);
  assert.ok((await succeed('list_tasks')).tasks.some(each => each.task === task));
  await succeed('end_task', { task });
  assert.ok((await succeed('list_tasks')).tasks.every(each => each.task !== task));
  await refused('run_code', { task, code: 'x' }, /start another/);
});

test('files come back as they went', async () => {
  const task = await open();
  await succeed('write_file', { task, path: 'a/b.bin', base64: everyByte.toString('base64') });
  assert.equal((await succeed('read_file', { task, path: 'a/b.bin' })).base64, everyByte.toString('base64'));
  const text = '\ufeffprice\r\n€1 \u{1f529}\r\n';
  await succeed('write_file', { task, path: 'a/c.csv', text });
  let read = '';
  for (let offset = 0; offset !== undefined;) {
    const piece = await succeed('read_file', { task, path: 'a/c.csv', offset, length: 5 });
    read += piece.text;
    offset = piece.next_offset;
  }
  assert.equal(read, text);
  await succeed('remove_file', { task, path: 'a/b.bin' });
  assert.deepEqual((await succeed('list_files', { task, path: 'a' })).entries.map(each => each.name), ['c.csv']);
});

test('output streams as progress, and cancelling interrupts the code', async () => {
  const task = await open();
  const giveUp = new AbortController();
  const onprogress = ({ message }) => message.includes('begun') && giveUp.abort();
  const code = 'kept = 1; print("begun", flush=True); import time; time.sleep(600)';
  await assert.rejects(call('run_code', { task, code }, { onprogress, signal: giveUp.signal }), /abort/i);
  assert.equal((await succeed('run_code', { task, code: 'kept' })).value, '1');
});

test('a job that outlasts its call can be waited for or interrupted', async () => {
  const task = await open();
  const code = 'until [ -e go ]; do sleep 0.01; done; echo done';
  const first = await succeed('run_code', { task, code, background: true });
  const second = await succeed('run_code', { task, code: 'import time; time.sleep(600)', wait_seconds: 0 });
  assert.match(second.said, /still running/);
  assert.equal((await succeed('interrupt', { task, job: second.job })).state, 'failed');
  await succeed('write_file', { task, path: 'go', text: '' });
  assert.equal((await succeed('get_output', { task, job: first.job })).stdout, 'done\n');
});

test('the browser meets the gateway', async () => {
  const task = await open('shares-output');
  assert.match((await succeed('browse', { task, action: 'open', url: `${site}/shop/index.html` })).said, /Buy/);
  assert.match((await succeed('browse', { task, action: 'click', target: 'Buy' })).said, /Bought/);
  assert.equal((await succeed('browse', { task, action: 'screenshot' })).result.content[0].type, 'image');
  await succeed('browse', { task, action: 'fill', target: 'input', text: 'bolts' });
  assert.match((await succeed('browse', { task, action: 'press', text: 'Enter' })).said, /echo\?q=bolts/);
  await refused('browse', { task, action: 'open', url: `${site}/admin/index.html` }, /Only these requests are allowed/);
  assert.ok(heardBySite().every(line => !line.includes('/admin')));
  await succeed('end_task', { task });
});

test('a file is checked, mended and left waiting for a person', async () => {
  const task = await open();
  await succeed('write_file', { task, path: 'report.csv', text: 'item,wrong\nbolt,1\n' });
  await refused('submit_artifact', { task, path: 'report.csv' }, /quarantined/);
  await succeed('write_file', { task, path: 'report.csv', text: 'item,value\nbolt,1\n' });
  const { id, state } = await succeed('submit_artifact', { task, path: 'report.csv' });
  assert.equal(state, 'candidate');
  await refused('request_delivery', { artifact: id, effect: 'email' }, /Its effects for it are: out/);
  await succeed('request_delivery', { artifact: id, effect: 'out' });
  const { artifacts } = await succeed('list_artifacts', { task });
  assert.deepEqual(artifacts.map(each => [each.state, each.deliveries]), [['candidate', []], ['quarantined', []]]);
  assert.equal(artifacts[0].asked_effect, 'out');
});

test('a returned file has its comments, and is superseded', async () => {
  const [returned] = (await succeed('list_artifacts', { state: 'returned' })).artifacts;
  assert.match(JSON.stringify(returned.decisions), /Below zero.*Check the signs/);
  const task = await open();
  await succeed('write_file', { task, path: 'report.csv', text: 'item,value\nbolt,1.50\n' });
  assert.equal((await succeed('submit_artifact', { task, path: 'report.csv', supersedes: returned.id })).supersedes, returned.id);
  assert.deepEqual((await succeed('list_artifacts', { state: 'returned' })).artifacts, []);
});

test('a task is known by its title', async () => {
  const { task } = await succeed('start_task', { policy: 'plain', title: 'Bolts,\nweek 12' });
  await succeed('end_task', { task });
  assert.deepEqual(titlesFound(task), ['Bolts, week 12']);
});

test('refusals say what is allowed instead', async () => {
  await refused('start_task', { policy: 'other' }, /plain, shares-nothing, shares-output/);
  await refused('start_task', { policy: 'plain', life_seconds: 90000 }, /1 hour at most/);
  await refused('start_task', { policy: 'plain', inputs: [{ name: 'orders', text: 'a' }] }, /input/);
  const task = await open('shares-output');
  await refused('read_file', { task, path: 'a' }, /submit it for review/);
  await refused('submit_artifact', { task, path: 'a.txt' }, /It takes: report.csv/);
  await refused('run_code', { task, code: '1', language: 'perl' }, /python, shell, javascript/);
  await refused('run_code', { task, code: 1 }, /must be a string/);
});

test('nothing comes back where nothing is shared', async () => {
  const task = await open('shares-nothing');
  const heard = [];
  const code = 'import time; print("SEC" + "RET", flush=True); time.sleep(0.6); raise Exception("SEC" + "RET")';
  heard.push(await call('run_code', { task, code }, { onprogress: progress => heard.push(progress) }));
  assert.equal(heard.at(-1).result.isError, true);
  heard.push(await succeed('browse', { task, action: 'open', url: `${site}/shop/index.html` }));
  await refused('browse', { task, action: 'open', url: `${site}/admin/index.html` }, /does not share why/);
  heard.push(await call('browse', { task, action: 'read' }), await call('end_task', { task }));
  assert.doesNotMatch(JSON.stringify(heard), /SECRET|Buy/);
});

test('malformed and oversized messages get errors, and harm nothing', async () => {
  const task = await open();
  await succeed('run_code', { task, code: 'x = 1' });
  const { child, next, ended } = start('mcp');
  const ask = async line => (child.stdin.write(line + '\n'), next());
  const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
  for (const [line, id, code] of [
    ['{"jsonrpc": ', null, -32700], ['['.repeat(100000), null, -32700], ['[]', null, -32600],
    ['{"id": 1, "method": "ping"}', 1, -32600], [request({}, 'ping'), null, -32600],
    [request(0, 'prompts/list'), 0, -32601], [request('a', 'tools/call', 5), 'a', -32602],
    [request(7, 'ping', { fill: 'x'.repeat(33 << 20) }), 7, -32600],
  ]) {
    const answer = await ask(line);
    assert.deepEqual([answer.id, answer.error.code], [id, code], line.slice(0, 60));
  }
  assert.equal((await ask(request(8, 'initialize', { protocolVersion: '1999' }))).result.protocolVersion, '2025-11-25');
  child.stdin.end(request(9, 'tools/call', { name: 'run_code', arguments: { task, code: 'x' } }) + '\r\n');
  assert.equal((await next()).result.structuredContent.value, '1');
  assert.deepEqual(await ended, [0, null]);
});

test('it serves an agent, and never a person', async () => {
  const run = spawnSync('countersign', ['mcp'], { env: { ...process.env, COUNTERSIGN_TOKEN: '' }, encoding: 'utf8' });
  assert.deepEqual([run.status, run.stdout], [2, '']);
  const stranger = await connect('cs_wrong');
  assert.match((await stranger.callTool({ name: 'list_policies' })).content[0].text, /login.failed/);
  await stranger.close();
});
