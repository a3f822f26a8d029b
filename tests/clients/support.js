// ClientsTest.cpp provides the executor, a web site and three policies: plain, which shares files, shares-output
// and shares-nothing. Each allows code, the browser, and any GET under /shop/. One file has been returned.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import * as aws from '@aws-sdk/client-bedrock-agentcore';
import { SignatureV4 } from '@smithy/signature-v4';

export const site = process.env.SITE;
export const credentials = { accessKeyId: 'agent', secretAccessKey: process.env.COUNTERSIGN_TOKEN };
export const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

export function heardBySite() {
  return readFileSync(`${process.env.SITE_FOLDER}/heard`, 'utf8').trim().split('\n').map(line => JSON.parse(line).line);
}

export function titlesFound(search) {
  return JSON.parse(execFileSync('countersign', ['task', 'list', '--search', search, '--json'])).map(task => task.title);
}

export function start(...args) {
  const child = spawn('countersign', args, { stdio: ['pipe', 'pipe', 'inherit'] });
  after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { child, next: async () => JSON.parse((await lines.next()).value), ended: once(child, 'exit') };
}

export async function startAgentCore(...args) {
  const { endpoint } = await start('agentcore', '--json', '--listen', '127.0.0.1:0', '--policy', 'plain', ...args).next();
  return { endpoint, region: 'eu-west-1', credentials };
}

export function clientOf(settings) {
  const client = new aws.BedrockAgentCore(settings);
  after(() => client.destroy());
  return client;
}

/** The headers that sign a request, from AWS's own signer. */
export async function signed(url, { method = 'GET', body, headers, service = 'bedrock-agentcore', ...options } = {}) {
  const { host, hostname, pathname, protocol, searchParams } = new URL(url);
  const { sha256 } = new aws.BedrockAgentCoreClient({ region: 'eu-west-1', credentials }).config;
  const signer = new SignatureV4({ credentials, region: 'eu-west-1', service, sha256 });
  const query = Object.fromEntries(searchParams);
  const request = { method, protocol, hostname, path: pathname, query, body, headers: { host, ...headers } };
  return (await signer.sign(request, options)).headers;
}
