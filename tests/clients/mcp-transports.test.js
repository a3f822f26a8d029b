// Each official client, at each revision that it speaks, on each transport.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connect, subscribe, use } from './mcp-clients.js';
import { cutPower, decide, startMcpOverHttp, until } from './support.js';

const http = await startMcpOverHttp();
const all = 'countersign://artifacts';
const read = async (client, uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);

async function submit(client, task, value) {
  await use(client, 'write_file', { task, path: 'report.csv', text: `item,value\nbolt,${value}\n` });
  const { id } = await use(client, 'submit_artifact', { task, path: 'report.csv' });
  return { id, uri: `${all}/${id}` };
}

for (const [transport, endpoint] of [['stdio'], ['HTTP', http]]) {
  for (const [sdk, mode, revision] of [[1, 'legacy', '2025-11-25'], [2, 'legacy', '2025-11-25'], [2, 'auto', '2026-07-28']]) {
    test(`client ${sdk} at ${revision} over ${transport}`, async context => {
      const client = await connect({ sdk, mode, endpoint });
      if (sdk === 2) assert.equal(client.getNegotiatedProtocolVersion(), revision);
      assert.equal(client.getServerVersion().name, 'countersign');
      assert.ok((await client.listTools()).tools.some(tool => tool.name === 'run_code'));
      const { task } = await use(client, 'start_task', { policy: 'plain' });

      await context.test('output streams as progress, and cancelling interrupts the code', async () => {
        const giveUp = new AbortController();
        const onprogress = ({ message }) => message.includes('begun') && giveUp.abort();
        const code = 'kept = 1; print("begun", flush=True); import time; time.sleep(600)';
        await assert.rejects(use(client, 'run_code', { task, code }, { onprogress, signal: giveUp.signal }), /abort/i);
        assert.equal((await use(client, 'run_code', { task, code: 'kept' })).value, '1');
      });

      await context.test('it is told of decisions on the files that it asked about, and of nothing else', async () => {
        const [first, second, third] = [await submit(client, task, 1), await submit(client, task, 2), await submit(client, task, 3)];
        assert.ok((await client.listResources()).resources.some(each => each.uri === first.uri));
        assert.equal((await client.listResourceTemplates()).resourceTemplates[0].uriTemplate, `${all}/{id}`);
        await assert.rejects(read(client, `${all}/art-0`), /art-0/);

        const leave = await subscribe(client, [first.uri, second.uri]);
        await use(client, 'run_code', { task, code: '1' });
        decide('return', first.id);
        await until(() => client.updates.length > 0);
        assert.match(JSON.stringify(await read(client, first.uri)), /Check the signs.*"state":"returned"/);
        await leave();

        await subscribe(client, [all]);
        decide('reject', second.id);
        await until(() => client.updates.length > 1);
        assert.deepEqual(client.updates, [first.uri, all]);

        decide('approve', third.id);
        await until(async () => (await read(client, all)).artifacts[0].deliveries[0]?.state === 'verified');
        await until(() => client.updates.length > 2);
      });
      await use(client, 'end_task', { task });
    });
  }
}

test('a subscription outlasts the executor', async () => {
  const client = await connect({ sdk: 2, mode: 'auto', endpoint: http });
  const { id, uri } = await submit(client, (await use(client, 'start_task', { policy: 'plain' })).task, 1);
  await subscribe(client, [uri]);
  cutPower();
  decide('reject', id);
  await until(() => client.updates.length > 0);
  assert.equal((await read(client, uri)).state, 'rejected');
});
