// The two official MCP clients, behind one face.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import * as v2 from '@modelcontextprotocol/client';
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ResourceUpdatedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { bearer } from './support.js';

/** Over HTTP if it has an endpoint. `updates` collects the resources that it is told have changed. */
export async function connect({ sdk, mode = 'legacy', endpoint }) {
  const [Client, Stdio, Http] = sdk === 1
    ? [ClientV1, StdioV1, HttpV1] : [v2.Client, StdioV2, v2.StreamableHTTPClientTransport];
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  client.updates = [];
  client.setNotificationHandler(sdk === 1 ? ResourceUpdatedNotificationSchema : 'notifications/resources/updated',
    ({ params }) => client.updates.push(params.uri));
  await client.connect(endpoint
    ? new Http(new URL(endpoint), { requestInit: { headers: bearer } })
    : new Stdio({ command: 'countersign', args: ['mcp'], env: process.env }));
  after(() => client.close());
  return client;
}

export async function use(client, name, args, options) {
  const request = { name, arguments: args };
  const result = await (client instanceof ClientV1 ? client.callTool(request, undefined, options) : client.callTool(request, options));
  assert.equal(result.isError, false, JSON.stringify(result.content));
  return result.structuredContent;
}

/** Returns what ends the subscription. */
export async function subscribe(client, uris) {
  if (client.getNegotiatedProtocolVersion?.() === '2026-07-28') {
    const subscription = await client.listen({ resourceSubscriptions: uris });
    assert.deepEqual(subscription.honoredFilter, { resourceSubscriptions: uris });
    return () => subscription.close();
  }
  for (const uri of uris) await client.subscribeResource({ uri });
  return () => Promise.all(uris.map(uri => client.unsubscribeResource({ uri })));
}
