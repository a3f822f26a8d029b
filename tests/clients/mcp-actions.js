// ClientsTest.cpp provides the executor, a mail server, another MCP server as the connector "tickets", and two
// policies: plain, which shares files, and shares-output. It then reads the mail that arrived.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, client, connect, open, refused, succeed } from './mcp-calls.js';
import { decide, everyByte, until } from './support.js';

const letter = { policy: 'plain', to: ['buying@acme.example'], subject: 'Prices', text: 'They rose.' };

async function delivered(artifact) {
  decide('approve', artifact);
  let delivery;
  await until(async () => {
    [delivery] = (await succeed('get_artifact', { artifact })).deliveries;
    return delivery && !['waiting', 'sending'].includes(delivery.state);
  });
  return delivery;
}

test('the listed tools of another server are offered, with hints from the policy', async () => {
  const others = (await client.listTools()).tools.filter(tool => tool.name.includes('__'));
  assert.deepEqual(others.map(tool => [tool.name, tool.annotations.readOnlyHint]),
    [['tickets__search', true], ['tickets__prices', true], ['tickets__whoami', true], ['tickets__create', false]]);
  const { description, inputSchema, outputSchema } = others.at(-1);
  assert.match(description, /waits for a person.*Opens a ticket/);
  assert.deepEqual([Object.keys(inputSchema.properties).sort(), inputSchema.required, outputSchema],
    [['countersign_task', 'priority', 'summary'], ['summary'], undefined]);
  assert.deepEqual(inputSchema.properties.priority, { enum: ['low', 'high'] });
  await refused('tickets__erase', {}, /tickets__erase/);
});

test('a client whose token is refused is still told of the fixed tools', async () => {
  const stranger = await connect('cs_0');
  const names = (await stranger.listTools()).tools.map(tool => tool.name);
  await stranger.close();
  assert.ok(names.includes('compose_mail') && !names.includes('tickets__search'));
});

test('a read gives the result as it came, and its source', async () => {
  const task = await open();
  const { result } = await call('tickets__prices', { countersign_task: task });
  assert.deepEqual(result.structuredContent, { prices: [{ item: 'bolt', price: 4.5 }, { item: 'nut', price: 2 }] });
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  assert.ok(result.content[1].text.endsWith(`cites that as ${result._meta['countersign/source']}`));
  await succeed('end_task', { task });
});

test('a write waits, and the reply comes back once it is approved', async () => {
  const task = await open();
  await refused('tickets__create', { countersign_task: task, priority: 'high' }, /call the tool again/);
  const waiting = await succeed('tickets__create', { countersign_task: task, summary: 'Prices rose' });
  assert.deepEqual([waiting.state, waiting.task], ['candidate', task]);
  assert.match(waiting.next, /^Nothing has been sent\. It waits/);
  assert.match((await delivered(waiting.id)).reply.text, /Opened PUR-4712/);
  await succeed('end_task', { task });
});

test('code calls tools too', async () => {
  const task = await open();
  const { stdout } = await succeed('run_code', { task, code: `import countersign
found = countersign.tools.call("tickets__search", words="bolt", name="its own")
print(found["content"][0]["text"], bool(found["source"]))
print(countersign.tools.call("tickets__create", summary="From code")["artifact"])
try:
    countersign.tools.call("tickets__erase")
except countersign.Refused:
    print("refused")` });
  const [found, artifact, erased] = stdout.split('\n');
  assert.deepEqual([found, erased], ['PUR-4711 is about bolt True', 'refused']);
  await until(async () => (await succeed('get_artifact', { artifact })).state === 'candidate');
  await succeed('end_task', { task });
});

test('a composed mail cannot gain a header or a recipient', async () => {
  for (const [change, words] of [
    [{ subject: 'Prices\r\nBcc: them@elsewhere.example' }, /one line/],
    [{ to: ['buying@acme.example\r\nX-More: yes'] }, /not an address/],
    [{ cc: ['buying@acme.example, them@elsewhere.example'] }, /not an address/],
    [{ bcc: ['them@elsewhere.example'] }, /no mail to them@elsewhere\.example, only to: \*@acme\.example/],
    [{ to: [] }, /from 1 to 100 recipients/],
    [{ attachments: [{ name: 'a\r\nX-More: yes', text: 'a' }] }, /must be a file's/],
    [{ effect: 'out' }, /that send mail: mail\./]])
    await refused('compose_mail', { ...letter, ...change }, words);
});

test('a mail needs no task', async () => {
  const waiting = await succeed('compose_mail', letter);
  assert.deepEqual([waiting.state, waiting.asked_effect], ['candidate', 'mail']);
  assert.equal((await delivered(waiting.id)).reply.status, 250);
});

test('the tool and code write the same mail', async () => {
  const task = await open();
  const fields = { to: ['buying@acme.example', 'lager@acme.example'], cc: ['chef@acme.example'], bcc: ['audit@acme.example'],
    subject: 'Größere Änderungen für Schrauben 🔩 und Muttern, 価格の変更のお知らせ', text: `Grüße\n.\n${'long '.repeat(300)}\n` };
  await succeed('write_file', { task, path: 'Größen.csv', text: 'item,value\nbolt,2\n' });
  await succeed('write_file', { task, path: 'a "b".txt', text: 'Two' });
  const composed = await succeed('compose_mail',
    { task, ...fields, attachments: [{ path: 'Größen.csv' }, { name: 'a "b".txt', text: 'Two' }] });
  assert.deepEqual((await succeed('list_files', { task })).entries.filter(entry => entry.name.startsWith('mail')), []);
  const { stdout: path } = await succeed('run_code', { task, code: `import countersign
print(countersign.mail(sender="reports@acme.example", attachments=["Größen.csv", 'a "b".txt'], **${JSON.stringify(fields)}), end="")` });
  const coded = await succeed('submit_artifact', { task, path });
  for (const { id } of [composed, coded])
    assert.equal((await delivered(id)).state, 'accepted');
  await succeed('end_task', { task });
});

test('the same mail is the same bytes, and one artifact', async () => {
  const task = await open();
  const fields = { ...letter, policy: undefined };
  const compose = change => succeed('compose_mail', { task, ...fields, attachments: [{ name: 'a.txt', text: 'a' }], ...change });
  const first = await compose();
  assert.equal((await compose()).id, first.id);
  assert.notEqual((await compose({ text: 'They fell.' })).sha256, first.sha256);
  const { stdout } = await succeed('run_code', { task, code: `import countersign, pathlib, re
def written(content):
    pathlib.Path("a.txt").write_text(content)
    return countersign.mail(sender="reports@acme.example", attachments=["a.txt"], path="a.eml", **${JSON.stringify(fields)}).read_text()
mails = [written(content) for content in "aab"]
print(len(set(mails)), len({re.search("<mail_.*>", mail)[0] for mail in mails}))` });
  assert.equal(stdout, '2 2\n');
  await succeed('end_task', { task });
});

test('an agent is told of a mail that cannot be sent', async () => {
  const task = await open();
  await succeed('write_file', { task, path: 'a.eml', text: 'From: reports@acme.example\nTo: them@elsewhere.example\n\nHello\n' });
  const { findings, next } = await succeed('submit_artifact', { task, path: 'a.eml' });
  assert.match(findings[0].message, /only to: \*@acme\.example/);
  assert.match(next, /^It cannot be sent/);
  await succeed('end_task', { task });
});

test('attachments are checked, and no more is read than the policy shares', async () => {
  await refused('compose_mail', { ...letter, attachments: [{ name: 'prices.xlsx', base64: everyByte.toString('base64') }] },
    /quarantined/);
  const task = await open('shares-output');
  await succeed('write_file', { task, path: 'a.txt', text: 'a' });
  await refused('compose_mail', { ...letter, task, attachments: [{ path: 'a.txt' }] }, /use countersign\.mail/);
});
