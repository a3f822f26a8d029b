// An agent over MCP. A model would choose these calls; here they are written out.
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const client = new Client({ name: 'orders-agent', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command: 'countersign', args: ['mcp'], env: process.env }));

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  console.log(`${name}${result.isError ? ' failed' : ''}:`, result.content.map(block => block.text).join('\n'));
  return result.structuredContent;
}

const { task } = await call('start_task', { policy: 'orders-summary' });
await call('write_file', { task, path: 'orders.csv', text: readFileSync('orders.csv', 'utf8') });
await call('run_code', { task, code: "import pandas as pd; orders = pd.read_csv('orders.csv'); orders.describe()" });
await call('run_code', { task, code: "import urllib.request; urllib.request.urlopen('https://rates.example/today')" });
await call('run_code', {
  task,
  code: `orders['value'] = orders.quantity * orders.price
orders.groupby('region').value.sum().round(2).to_csv('summary.csv')`,
});
const artifact = await call('submit_artifact', { task, path: 'summary.csv' });
await call('request_delivery', { artifact: artifact.id, effect: 'finance' });
await call('end_task', { task });
await client.close();
