// What Strands and LangChain need of countersign agentcore. Like Strands, these tests stop no session.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { BedrockAgentCoreControl } from '@aws-sdk/client-bedrock-agentcore-control';
import { clientOf, decide, startAgentCore, until } from './support.js';

const settings = await startAgentCore('--review-after', '1s');
const client = clientOf(settings);
const control = new BedrockAgentCoreControl(settings);

async function open(codeInterpreterIdentifier = 'aws.codeinterpreter.v1') {
  const { sessionId } = await client.startCodeInterpreterSession({ codeInterpreterIdentifier, name: 'session-1' });
  const session = { codeInterpreterIdentifier, sessionId };
  const invoke = async (name, args) => {
    for await (const { result } of (await client.invokeCodeInterpreter({ ...session, name, arguments: args })).stream) return result;
  };
  const write = (value, path = 'outputs/report.csv') => invoke('writeFiles', { content: [{ path, text: `item,value\nbolt,${value}\n` }] });
  const artifacts = () => JSON.parse(execFileSync('countersign', ['task', 'show', sessionId.replace('task', 'task-'), '--json'])).artifacts;
  const reaches = (...states) => until(() => artifacts().map(each => each.state).sort().join() === states.join());
  return { session, invoke, write, artifacts, reaches };
}

test('a quiet session has its outputs reviewed, and stays open', async () => {
  const { session, invoke, write, reaches } = await open();
  await invoke('executeCode', { code: 'x = 20' });
  await write(1, 'outputs/notes.txt');
  await write(1);
  await reaches('candidate');
  assert.equal((await invoke('executeCode', { code: 'x' })).structuredContent.stdout, '20');
  await write(2);
  await reaches('candidate', 'superseded');
  await write(3);
  await client.stopCodeInterpreterSession(session);
  await reaches('candidate', 'quarantined', 'superseded', 'superseded');
});

test('a file that was turned down comes back only once it has changed', async () => {
  const [returned, witness] = [await open(), await open()];
  await returned.write(1);
  await returned.reaches('candidate');
  decide('return', returned.artifacts()[0].id);
  await returned.reaches('returned');
  await returned.invoke('executeCode', { code: '1' });
  await witness.write(1);
  await witness.reaches('candidate');
  assert.equal(returned.artifacts().length, 1);
  await returned.write(10);
  await returned.reaches('candidate', 'superseded');
});

test('nothing is taken while a command runs in the background', async () => {
  const [busy, witness] = [await open(), await open()];
  await busy.write(1);
  await busy.invoke('startCommandExecution', { command: 'until [ -e go ]; do sleep 0.05; done' });
  await witness.write(1);
  await witness.reaches('candidate');
  assert.deepEqual(busy.artifacts(), []);
  await busy.write(1, 'go');
  await busy.reaches('candidate');
});

test('outputs are reviewed where nothing is shared', async () => {
  const { codeInterpreterSummaries } = await control.listCodeInterpreters({ type: 'CUSTOM' });
  control.destroy();
  const { write, reaches } = await open(codeInterpreterSummaries.find(each => each.name === 'shares_nothing').codeInterpreterId);
  await write(1);
  await reaches('candidate');
});

test('a figure is told of in words', async () => {
  const { content } = await (await open()).invoke('executeCode', { code: 'import matplotlib.pyplot as p; p.plot([1]); p.show()' });
  assert.deepEqual(content.map(block => block.type), ['text']);
  assert.match(content[0].text, /Figures drawn: 1/);
});
