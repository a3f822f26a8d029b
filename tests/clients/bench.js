// For SessionBench.cpp: the milliseconds that AWS's client takes to start a session and run CODE, and for 1 + 1.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { BedrockAgentCore } from '@aws-sdk/client-bedrock-agentcore';

const [endpoint, code, startCount, callCount] = process.argv.slice(2);
const credentials = { accessKeyId: 'agent', secretAccessKey: process.env.COUNTERSIGN_TOKEN };
const client = new BedrockAgentCore({ endpoint, region: 'us-east-1', credentials });
const interpreter = { codeInterpreterIdentifier: 'aws.codeinterpreter.v1' };

async function run(session, source) {
  const { stream } = await client.invokeCodeInterpreter({ ...session, name: 'executeCode', arguments: { code: source } });
  for await (const { result } of stream) assert.equal(result.isError, false);
}

async function start() {
  const session = { ...interpreter, sessionId: (await client.startCodeInterpreterSession(interpreter)).sessionId };
  await run(session, code);
  return session;
}

async function timed(times, work) {
  const begun = performance.now();
  const result = await work();
  times.push(performance.now() - begun);
  return result;
}

const [starts, calls] = [[], []];
while (starts.length < startCount) {
  await sleep(1000);
  await client.stopCodeInterpreterSession(await timed(starts, start));
}
const session = await start();
await sleep(1000);
while (calls.length < callCount) await timed(calls, () => run(session, '1 + 1'));
await client.stopCodeInterpreterSession(session);
console.log(JSON.stringify({ starts, calls }));
