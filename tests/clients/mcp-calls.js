// The official client, connected to `countersign mcp` for as long as the file that imports this runs.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

export async function connect(token = process.env.COUNTERSIGN_TOKEN) {
  const connected = new Client({ name: 'test', version: '1' });
  const env = { COUNTERSIGN_HOME: process.env.COUNTERSIGN_HOME, COUNTERSIGN_TOKEN: token };
  await connected.connect(new StdioClientTransport({ command: 'countersign', args: ['mcp'], env }));
  return connected;
}

export const client = await connect();
after(() => client.close());

export async function call(name, args, options) {
  const result = await client.callTool({ name, arguments: args }, undefined, options);
  return { ...result.structuredContent, result, said: result.content.map(block => block.text ?? '').join('\n') };
}

export async function succeed(name, args, options) {
  const answer = await call(name, args, options);
  assert.equal(answer.result.isError, false, answer.said);
  return answer;
}

export async function refused(name, args, words) {
  const { result, said } = await call(name, args);
  assert.equal(result.isError, true, said);
  assert.match(said, words);
}

export const open = async (policy = 'plain') => (await succeed('start_task', { policy })).task;
