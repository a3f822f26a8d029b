// ClientsTest.cpp provides the executor, a web site and three policies: plain, which shares files, shares-output
// and shares-nothing. Each allows code, the browser, and any GET under /shop/. One file has been returned.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import * as aws from '@aws-sdk/client-bedrock-agentcore';
import { SignatureV4 } from '@smithy/signature-v4';

export const site = process.env.SITE;
export const credentials = { accessKeyId: 'agent', secretAccessKey: process.env.COUNTERSIGN_TOKEN };
export const bearer = { authorization: `Bearer ${process.env.COUNTERSIGN_TOKEN}` };
export const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

export function heardBySite() {
  return readFileSync(`${process.env.SITE_FOLDER}/heard`, 'utf8').trim().split('\n').map(line => JSON.parse(line).line);
}

export function titlesFound(search) {
  return JSON.parse(execFileSync('countersign', ['task', 'list', '--search', search, '--json'])).map(task => task.title);
}

/** Has ClientsTest.cpp approve, return or reject an artifact as an analyst, soon. */
export function decide(verdict, artifact) {
  console.log(`\nAnalyst: ${verdict} ${artifact}`);
}

/** Has it kill the executor, which the next decision starts again. */
export function cutPower() {
  console.log('\nPower cut');
}

export async function until(condition) {
  for (const deadline = Date.now() + 30000; !await condition(); await setTimeout(100))
    if (Date.now() > deadline) throw new Error(`This never came true: ${condition}`);
}

export function makeCertificate(name) {
  mkdirSync(process.env.HOME, { recursive: true });
  const [key, certificate] = ['key', 'certificate'].map(kind => `${process.env.HOME}/${name}-${kind}.pem`);
  execFileSync('openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-noenc', '-subj', '/CN=test',
    '-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', certificate], { stdio: 'ignore' });
  return { key, certificate };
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

export async function startMcpOverHttp(...args) {
  return (await start('mcp', '--json', '--listen', '127.0.0.1:0', ...args).next()).endpoint;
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
