// Node.js ignores proxy variables, so every TCP connection that it opens is led to the cell's shim instead.
'use strict';
const net = require('net');
const tls = require('tls');

const shim = new URL(process.env.http_proxy);

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...given) {
  const [options, listener] = Array.isArray(given[0]) ? given[0] : given;
  if (options?.port === undefined || options.path) return connect.apply(this, given);
  return connect.call(this, { ...options, host: shim.hostname, port: shim.port, family: 4 }, listener ?? (() => {}));
};

// TLS does not name a server that is an IP address, so the shim cannot know which certificate to show. The
// gateway checks the real server's.
const checkServerIdentity = tls.checkServerIdentity;
tls.checkServerIdentity = (host, certificate) => (net.isIP(host) ? undefined : checkServerIdentity(host, certificate));
