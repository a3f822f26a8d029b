import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { paginateListCodeInterpreters, BedrockAgentCoreControl } from '@aws-sdk/client-bedrock-agentcore-control';
import { clientOf, everyByte, startAgentCore, titlesFound } from './support.js';

const settings = await startAgentCore('--figures');
const client = clientOf(settings);
const control = new BedrockAgentCoreControl(settings);
const builtIn = { codeInterpreterIdentifier: 'aws.codeinterpreter.v1' };

async function open(options, interpreter = builtIn) {
  const { sessionId } = await client.startCodeInterpreterSession({ ...interpreter, ...options });
  return { ...interpreter, sessionId };
}

async function invoke(session, name, args, through = client) {
  const response = await through.invokeCodeInterpreter({ ...session, name, arguments: args });
  const events = [];
  for await (const event of response.stream) events.push(event);
  assert.equal(events.length, 1);
  assert.equal(response.sessionId, session.sessionId ?? response.sessionId);
  return { ...events[0].result.structuredContent, ...events[0].result, sessionId: response.sessionId };
}

const python = (session, code, through) => invoke(session, 'executeCode', { language: 'python', code }, through);

async function customInterpreter(name) {
  const { codeInterpreterSummaries } = await control.listCodeInterpreters({ type: 'CUSTOM' });
  return { codeInterpreterIdentifier: codeInterpreterSummaries.find(each => each.name === name).codeInterpreterId };
}

test('a session is started, described and stopped, and its outputs go to review', async () => {
  const session = await open({ name: 'Bücher', sessionTimeoutSeconds: 28800 });
  assert.match(session.sessionId, /^[0-9a-zA-Z]{1,40}$/);
  const described = await client.getCodeInterpreterSession(session);
  assert.deepEqual([described.name, described.status, described.sessionTimeoutSeconds], ['Bücher', 'READY', 3600]);
  assert.deepEqual(titlesFound('bücher'), ['Bücher']);
  assert.ok(Math.abs(described.createdAt - Date.now()) < 60000);

  await invoke(session, 'writeFiles', { content: [{ path: 'outputs/report.csv', text: 'item,value\nbolt,1\n' }] });
  for (const _ of [1, 2]) assert.ok((await client.stopCodeInterpreterSession(session)).lastUpdatedAt instanceof Date);
  assert.equal((await client.getCodeInterpreterSession(session)).status, 'TERMINATED');
  await assert.rejects(python(session, '1'), { name: 'ResourceNotFoundException' });
  const task = JSON.parse(execFileSync('countersign', ['task', 'show', session.sessionId.replace('task', 'task-'), '--json']));
  assert.deepEqual(task.artifacts.map(each => each.name), ['report.csv']);
});

test('code and commands keep their state, and failures are marked', async () => {
  const session = await open();
  const first = await python(session, 'x = 20; print("é")');
  assert.deepEqual([first.content, first.stdout, first.exitCode, first.isError], [[{ type: 'text', text: 'é' }], 'é', 0, false]);
  assert.equal((await python(session, 'x + 1')).stdout, '21');
  assert.equal((await invoke(session, 'executeCode', { language: 'javascript', code: 'console.log(2)' })).stdout, '2');
  const figure = (await python(session, 'import matplotlib.pyplot as p; p.plot([x]); p.show()')).content[1];
  assert.equal(Buffer.from(figure.data).toString('latin1', 1, 4), 'PNG');

  const cleared = await invoke(session, 'executeCode', { language: 'python', code: 'x', clearContext: true });
  assert.ok(cleared.isError && /NameError/.test(cleared.stderr) && /NameError/.test(cleared.content[0].text));
  const command = await invoke(session, 'executeCommand', { command: 'echo out; echo err >&2; (exit 3)' });
  assert.deepEqual([command.stdout, command.exitCode, command.isError], ['out', 3, true]);
  assert.ok((await invoke(session, 'executeCode', { language: 'typescript', code: '1' })).isError);
  await assert.rejects(invoke(session, 'executeCode', {}), { name: 'ValidationException', reason: 'FieldValidationFailed' });
  await assert.rejects(invoke(session, 'approve', {}), { name: 'ValidationException' });
});

test('commands run in the background', async () => {
  const session = await open();
  const begin = command => invoke(session, 'startCommandExecution', { command });
  const [gated, stuck] = [await begin('until [ -e go ]; do sleep 0.01; done; echo done; exit 1'), await begin('sleep 600')];
  assert.equal(gated.taskStatus, 'submitted');
  const ask = ({ taskId }) => invoke(session, 'getTask', { taskId });
  assert.equal((await ask(gated)).taskStatus, 'working');
  await python(session, 'open("go", "w")');
  while ((await ask(gated)).taskStatus === 'working') await sleep(10);
  assert.deepEqual([(await ask(gated)).taskStatus, (await ask(gated)).stdout], ['failed', 'done']);
  await invoke(session, 'stopTask', { taskId: stuck.taskId });
  assert.equal((await ask(stuck)).taskStatus, 'canceled');
  assert.ok((await ask({ taskId: 'no-such' })).isError);
});

test('the file tools and code share one folder', async () => {
  const session = await open();
  const blob = Buffer.concat(Array(20000).fill(everyByte));
  const text = '\ufeffa,b\r\n';
  await invoke(session, 'writeFiles', { content: [{ path: 'd/a.bin', blob }, { path: 'd/b.csv', text }] });
  assert.equal((await python(session, 'len(open("d/a.bin", "rb").read())')).stdout, String(blob.length));
  const [binary, table] = (await invoke(session, 'readFiles', { paths: ['d/a.bin', 'd/b.csv'] })).content;
  assert.ok(blob.equals(binary.resource.blob) && !('text' in binary.resource));
  assert.deepEqual(table.resource, { type: 'text', uri: 'file:///d/b.csv', mimeType: 'text/csv', text });

  await invoke(session, 'removeFiles', { paths: ['d/a.bin'] });
  const list = async args => (await invoke(session, 'listFiles', args)).content.map(each => `${each.description} ${each.uri}`);
  assert.deepEqual(await list({ directoryPath: 'd' }), ['File file:///d/b.csv']);
  assert.ok((await list({ path: '' })).includes('Directory file:///d'));
  assert.ok((await invoke(session, 'readFiles', { paths: ['d/a.bin'] })).isError);
  await python(session, 'open("large", "wb").write(bytes(18 << 20))');
  assert.match((await invoke(session, 'readFiles', { paths: ['large'] })).content[0].text, /17 MiB at most/);
});

test('a call with no session gets one', async () => {
  const { sessionId } = await python(builtIn, 'x = 5');
  assert.equal((await python({ ...builtIn, sessionId }, 'x')).stdout, '5');
});

test('a repeated token gives the same session', async () => {
  const clientToken = 't'.repeat(40);
  const sessions = await Promise.all([1, 2, 3].map(() => open({ clientToken })));
  assert.equal(new Set(sessions.map(each => each.sessionId)).size, 1);
  await assert.rejects(open({ clientToken, name: 'other' }), { reason: 'IdempotentParameterMismatchException' });
});

for (const seconds of [0, 3]) {
  test(`a client that loses its answer and tries again runs ${seconds} seconds of code once`, async () => {
    let connections = 0;
    const lossy = createServer(near => {
      const far = connect(new URL(settings.endpoint).port, '127.0.0.1');
      near.on('error', () => {}).pipe(far).on('error', () => {});
      if (++connections > 1) far.pipe(near);
      else far.once('data', () => (near.resetAndDestroy(), far.destroy()));
    }).listen(0, '127.0.0.1').unref();
    await once(lossy, 'listening');
    const session = await open();
    await python(session, 'import time; runs = 0');
    const through = clientOf({ ...settings, endpoint: `http://127.0.0.1:${lossy.address().port}` });
    assert.equal((await python(session, `runs += 1; time.sleep(${seconds}); runs`, through)).stdout, '1');
    assert.deepEqual([connections, (await python(session, 'runs')).stdout], [2, '1']);
  });
}

test('an expired session says so, to a call in progress too', async () => {
  const session = await open({ sessionTimeoutSeconds: 3 });
  const cut = await python(session, 'import time; time.sleep(60)').catch(error => ({ isError: true, stderr: error.message }));
  assert.ok(cut.isError && /expir/.test(cut.stderr), cut.stderr);
  await assert.rejects(python(session, '1'), { name: 'ResourceNotFoundException', message: /expir/ });
});

test('policies are listed as interpreters, and none can be made', async () => {
  const names = [];
  for await (const page of paginateListCodeInterpreters({ client: control, pageSize: 2 }, { type: 'CUSTOM' }))
    names.push(...page.codeInterpreterSummaries.map(each => each.name));
  assert.deepEqual(names, ['plain', 'shares_nothing', 'shares_output']);
  const codeInterpreterId = (await customInterpreter('plain')).codeInterpreterIdentifier;
  assert.match(codeInterpreterId, /^[a-zA-Z]\w{0,47}-[a-zA-Z0-9]{10}$/);
  const got = await control.getCodeInterpreter({ codeInterpreterId });
  assert.deepEqual([got.status, got.description], ['READY', 'A small report']);
  assert.match(got.codeInterpreterArn, /^arn:aws:bedrock-agentcore:eu-west-1:\d{12}:code-interpreter-custom\/plain-/);
  assert.equal((await control.listBrowsers({ type: 'SYSTEM' })).browserSummaries[0].browserId, 'aws.browser.v1');

  const denied = { name: 'AccessDeniedException', message: /administrator/ };
  await assert.rejects(control.createCodeInterpreter({ name: 'a', networkConfiguration: { networkMode: 'PUBLIC' } }), denied);
  await assert.rejects(control.deleteCodeInterpreter({ codeInterpreterId }), denied);
  await assert.rejects(control.getCodeInterpreter({ codeInterpreterId: 'a-0123456789' }), { name: 'ResourceNotFoundException' });
  await assert.rejects(open({ certificates: [{ location: { secretsManager: { secretArn: 'a' } } }] }), { name: 'ValidationException' });
});

test('an interpreter has its own policy and its own sessions', async () => {
  const quiet = await customInterpreter('shares_nothing');
  const sessions = [await open({}, quiet), await open({}, quiet), await open({}, quiet)];
  const result = await python(sessions[0], 'raise Exception("SEC" + "RET")');
  assert.ok(result.isError && !JSON.stringify(result).includes('SECRET'));
  assert.ok((await invoke(sessions[0], 'listFiles', {})).isError);
  await assert.rejects(python({ ...sessions[0], ...builtIn }, '1'), { name: 'ResourceNotFoundException' });

  await client.stopCodeInterpreterSession(sessions[1]);
  const list = async options => client.listCodeInterpreterSessions({ ...quiet, ...options });
  const idsOf = each => each.map(({ sessionId }) => sessionId);
  const first = await list({ maxResults: 2 });
  const second = await list({ maxResults: 2, nextToken: first.nextToken });
  assert.deepEqual([idsOf([...first.items, ...second.items]), second.nextToken], [idsOf(sessions).reverse(), undefined]);
  assert.deepEqual(idsOf((await list({ status: 'TERMINATED' })).items), [sessions[1].sessionId]);
  assert.equal((await list({ status: 'READY' })).items.length, 2);
});
