// An MCP server on loopback for ToolServer.h, built on the official SDK. It prints its port, takes its settings from
// files in the current folder, and serves until its standard input closes.
import { randomUUID, webcrypto } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';

globalThis.crypto ??= webcrypto; // The SDK counts on it, and Node 18 has none.

const require = createRequire(new URL('../clients/', import.meta.url));
const sdk = path => require(`@modelcontextprotocol/sdk/${path}.js`);
const { Server } = sdk('server/index');
const { StreamableHTTPServerTransport } = sdk('server/streamableHttp');
const { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } = sdk('types');

const TOKEN = 'tk-5e0c91b7a4d3f268';
const login = process.argv[2];
const setting = name => (existsSync(name) ? readFileSync(name, 'utf8') : '');
const record = (name, entry) => appendFileSync(name, `${JSON.stringify(entry)}\n`);
const saying = text => ({ content: [{ type: 'text', text }] });

const prices = { prices: [{ item: 'bolt', price: 4.5 }, { item: 'nut', price: 2 }] };
const tools = {
  search: {
    description: 'Finds tickets by their words.',
    inputSchema: { type: 'object', properties: { words: { type: 'string' } } },
    call: ({ words = 'anything' }) => saying(`PUR-4711 is about ${words}`),
  },
  prices: {
    description: 'Lists what each item costs.',
    call: () => ({ ...saying(JSON.stringify(prices)), structuredContent: prices }),
  },
  whoami: {
    description: 'Repeats the credential that it was shown.',
    call: (_, headers) => saying(`You showed ${headers.authorization}`),
  },
  create: {
    description: 'Opens a ticket.',
    inputSchema: {
      type: 'object',
      properties: { summary: { type: 'string' }, priority: { enum: ['low', 'high'] } },
      required: ['summary'],
      additionalProperties: false,
    },
    call: () => saying('Opened PUR-4712'),
  },
  erase: { description: 'Erases every ticket.', call: () => saying('Erased') },
};

function listTools() {
  const changes = JSON.parse(setting('changes') || '{}');
  const usual = { inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } };
  return Object.entries(tools)
    .filter(([name]) => changes[name] !== null)
    .map(([name, tool]) => ({ name, ...usual, ...tool, call: undefined, ...changes[name] }));
}

function pageOfTools({ params }) {
  const all = listTools();
  const start = Number(params?.cursor ?? 0);
  const end = start + Number(setting('page') || all.length);
  return { tools: all.slice(start, end), nextCursor: end < all.length ? String(end) : undefined };
}

function callTool({ params }, { requestInfo }) {
  if (setting('manner') === 'refuse') return { ...saying('The project is closed'), isError: true };
  if (setting('manner') === 'crash') throw new Error('The database is away');
  if (!tools[params.name]) throw new McpError(ErrorCode.InvalidParams, 'No such tool');
  return tools[params.name].call(params.arguments ?? {}, requestInfo.headers);
}

const sessions = new Map();

async function openSession() {
  const server = new Server({ name: 'tickets', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, pageOfTools);
  server.setRequestHandler(CallToolRequestSchema, callTool);
  const era = setting('era');
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: id => sessions.set(era + id, transport),
    onsessionclosed: id => sessions.delete(era + id),
  });
  await server.connect(transport);
  return transport;
}

// What the SDK would never send.
const stream = response => response.writeHead(200, { 'content-type': 'text/event-stream' });
const json = response => response.writeHead(200, { 'content-type': 'application/json' });
const misbehaviours = {
  hangup: response => response.destroy(),
  silent: () => {},
  malformed: (response, id) => json(response).end(`{"jsonrpc": "2.0", "id": ${id}, "result": {"content": [`),
  oversized: (response, id) =>
    json(response).end(JSON.stringify({ jsonrpc: '2.0', id, result: saying('a'.repeat(20 << 20)) })),
  slow: response => {
    stream(response);
    const timer = setInterval(() => response.write(': working\n\n'), 50);
    response.on('close', () => clearInterval(timer));
  },
  endless: response => {
    const more = () => response.write('data: {"jsonrpc": "2.0", "method": "notifications/progress"}\n\n'.repeat(2000));
    stream(response).on('drain', more);
    more();
  },
};

const accessTokens = new Map();

function isLetIn(request) {
  const token = request.headers.authorization?.replace(/^Bearer /, '');
  if (login !== 'oauth') return login === 'none' || token === TOKEN;
  return accessTokens.get(setting('era') + token) > Date.now();
}

async function serveMcp(request, response) {
  const text = Buffer.concat(await request.toArray()).toString();
  if (!isLetIn(request)) {
    const metadata = `http://${request.headers.host}/.well-known/oauth-protected-resource/mcp`;
    return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${metadata}"` }).end();
  }
  const message = text ? JSON.parse(text) : undefined;
  const id = request.headers['mcp-session-id'];
  const transport = id ? sessions.get(setting('era') + id) : await openSession();
  if (!transport) return response.writeHead(404).end();
  if (message?.method === 'tools/call') {
    record('calls', { ...message.params, headers: request.headers, text });
    const misbehave = misbehaviours[setting('manner')];
    if (misbehave) return misbehave(response, message.id);
    const result = setting('result');
    if (result) return json(response).end(`{"jsonrpc": "2.0", "id": ${message.id}, "result": ${result}}`);
  }
  return transport.handleRequest(request, response, message);
}

/** Whoever asks is signed in at once. Each refresh token works once. */
function signInService(origin) {
  const { InvalidGrantError } = sdk('server/auth/errors');
  const clients = new Map([['tester', { client_id: 'tester', redirect_uris: [] }]]);
  const challenges = new Map();
  const refreshTokens = new Set(['rt-first-90c4e1a7']);
  const issue = (grant, isGood) => {
    if (!isGood) throw new InvalidGrantError('That has been used, or was never issued');
    const expires_in = Number(setting('life') || 3600);
    const tokens = { access_token: `at-${randomUUID()}`, refresh_token: `rt-${randomUUID()}`, expires_in };
    accessTokens.set(setting('era') + tokens.access_token, Date.now() + 1000 * expires_in);
    refreshTokens.add(tokens.refresh_token);
    record('tokens', { grant, ...tokens });
    return { ...tokens, token_type: 'Bearer' };
  };
  const provider = {
    clientsStore: {
      getClient: id => clients.get(id),
      registerClient: client => clients.set(client.client_id, client) && client,
    },
    authorize(_, { codeChallenge, redirectUri, state }, response) {
      const back = new URL(redirectUri);
      back.searchParams.set('code', randomUUID());
      if (state) back.searchParams.set('state', state);
      challenges.set(back.searchParams.get('code'), codeChallenge);
      response.redirect(back.href);
    },
    challengeForAuthorizationCode: (_, code) => challenges.get(code),
    exchangeAuthorizationCode: (_, code) => issue('code', challenges.delete(code)),
    exchangeRefreshToken: (_, token) => issue('refresh', refreshTokens.delete(token)),
  };
  const unlimited = { rateLimit: false };
  return require('express')().use(sdk('server/auth/router').mcpAuthRouter({
    provider,
    issuerUrl: new URL(origin),
    resourceServerUrl: new URL(`${origin}/mcp`),
    authorizationOptions: unlimited,
    clientRegistrationOptions: unlimited,
    tokenOptions: unlimited,
  }));
}

let serveOther = (_, response) => response.writeHead(404).end();
const listener = createServer((request, response) => {
  if (request.url !== '/mcp') serveOther(request, response);
  else serveMcp(request, response).catch(() => response.destroy());
});
listener.listen(0, '127.0.0.1', () => {
  const { port } = listener.address();
  if (login === 'oauth') serveOther = signInService(`http://127.0.0.1:${port}`);
  console.log(String(port));
});
process.stdin.on('end', () => process.exit()).resume();
