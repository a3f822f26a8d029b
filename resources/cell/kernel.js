// A session's JavaScript. Jobs share their globals, and may await and declare again. See Kernel in cell_session.py.
'use strict';
const inspector = require('inspector');
const net = require('net');
const util = require('util');
const vm = require('vm');

const MAX_VALUE_CHARS = 100000;
const KEPT = Symbol.for('countersign.kept');

const control = new net.Socket({ fd: 3 });
const session = new inspector.Session();
session.connect();
globalThis.require = require('module').createRequire(process.cwd() + '/');
for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking?.(true);

let current = 0;
let calls = 0;

function finish(job, code, value = '') {
  if (job !== current) return;
  current = 0;
  const shown = value.length > MAX_VALUE_CHARS ? value.slice(0, MAX_VALUE_CHARS) + '…' : value;
  control.write(JSON.stringify({ job, code, value: shown }) + '\n');
}

function fail(job, error, code = 1) {
  const ours = /^\s+at .*(node:|\/cell\/kernel\.js|evalmachine)/;
  const told = typeof error === 'string' ? error : util.inspect(error);
  console.error(told.split('\n').filter(line => !ours.test(line)).join('\n'));
  if (/import statement|DYNAMIC_IMPORT/.test(told)) console.error('There is no import here. Use require().');
  finish(job, code);
}

// The inspector describes a value. This fetches the value itself.
function valueOf({ objectId, value, unserializableValue }) {
  session.post('Runtime.evaluate', { expression: 'globalThis' }, (_, { result }) => {
    session.post('Runtime.callFunctionOn', {
      objectId: result.objectId,
      arguments: [{ objectId, value, unserializableValue }],
      functionDeclaration: `function (value) { this[Symbol.for('${KEPT.description}')] = value; }`,
    });
  });
  return globalThis[KEPT];
}

function run(job, code) {
  current = job;
  const expression = `${code}\n//# sourceURL=call-${++calls}`;
  const start = () => session.post('Runtime.evaluate', { expression, replMode: true, objectGroup: 'job' }, ended);
  function ended(problem, reply) {
    if (job !== current) return;
    if (problem) return setImmediate(() => job === current && fail(job, problem.message));
    setImmediate(async () => {
      try {
        if (reply.exceptionDetails) throw valueOf(reply.result);
        const value = await valueOf(reply.result);
        finish(job, 0, value === undefined ? '' : util.inspect(value));
      } catch (error) {
        if (job === current) fail(job, error); // Node may have reported it as unhandled.
      }
      session.post('Runtime.releaseObjectGroup', { objectGroup: 'job' });
    });
  }
  try {
    vm.runInNewContext('start()', { start }, { breakOnSigint: true });
  } catch {
    fail(job, 'Interrupted.', 130);
  }
}

process.on('SIGINT', () => current && fail(current, 'Interrupted.', 130));
process.on('rejectionHandled', () => {}); // Or Node would warn of the one that a job's value was.
process.on('uncaughtException', error => fail(current, error));

let heard = '';
control.setEncoding('utf8').on('end', () => process.exit()).on('data', piece => {
  const parts = (heard + piece).split('\0');
  while (parts.length > 2) run(Number(parts.shift()), parts.shift());
  heard = parts.join('\0');
});
