"""Starts a real server on loopback, in this folder. It prints the port, and ends with its standard input."""
import glob
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

KEY_ID, SECRET = "TESTKEY", "test/secret+key"


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    return [str(listener.getsockname()[1]) for listener in listeners]


def postgres():
    programs = Path(max(glob.glob("/usr/lib/postgresql/*/bin")))
    Path("password").write_text(SECRET)
    user = {}
    if os.getuid() == 0:  # It refuses to run as root.
        user = {"user": "nobody", "group": "nogroup", "extra_groups": []}
        shutil.chown(".", "nobody")
    subprocess.run([programs / "initdb", "-D", "data", "-U", "erp", "--pwfile=password", "--auth=scram-sha-256",
                    "--no-sync", "--locale=C.UTF-8"], check=True, stdout=sys.stderr, **user)
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 -subj /CN=127.0.0.1"
                   " -keyout data/server.key -out data/server.crt".split(), check=True, capture_output=True, **user)
    port, = free_ports(1)
    server = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F", "-l"]
    return port, [server], user, [[programs / "pg_isready", "-h", "127.0.0.1", "-p", port]]


def pgbouncer():
    """Before PostgreSQL, with one connection that all its clients take turns at."""
    behind, servers, user, steps = postgres()
    while (port := free_ports(1)[0]) == behind:
        pass
    Path("users").write_text(f'"erp" "{SECRET}"\n')
    Path("pool.ini").write_text(f"[databases]\npostgres = host=127.0.0.1 port={behind}\n[pgbouncer]\n"
                                f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
                                "auth_type = scram-sha-256\nauth_file = users\n"
                                "pool_mode = transaction\ndefault_pool_size = 1\n")
    return port, [*servers, ["/usr/sbin/pgbouncer", "pool.ini"]], user, [*steps, [*steps[0][:-1], port]]


def s3():
    Path("s3.json").write_text(json.dumps({"identities": [{
        "name": "test", "actions": ["Admin", "Read", "Write", "List"],
        "credentials": [{"accessKey": KEY_ID, "secretKey": SECRET}]}, {
        "name": "writer", "actions": ["Write"], "credentials": [{"accessKey": "WRITER", "secretKey": SECRET}]}],
        "kms": {"default_provider": "own", "providers": {"own": {"type": "local", "enableOnDemandCreate": True}}}}))
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = free_ports(len(names))
    server = ["weed", "-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-master.telemetry=false", "-s3",
              "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=16", "-volume.max=40",
              "-volume.minFreeSpace=0", "-master.raftHashicorp", "-filer.localSocket=filer.sock",
              "-s3.localSocket=s3.sock", *(f"-{name}={port}" for name, port in zip(names, ports))]
    put = ["curl", "-sf", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:s3", "-u", f"{KEY_ID}:{SECRET}",
           "-XPUT", "-Hx-amz-content-sha256: UNSIGNED-PAYLOAD"]
    bucket = f"http://127.0.0.1:{ports[0]}/reports"
    taken = [[*put, "-dtheirs", f"{bucket}/{folder}/report.csv"] for folder in ("taken", "also-taken")]
    return ports[0], [server], {}, [[*put, bucket], *taken]


def proxy():
    """It knows names that nothing else does, and asks no name server."""
    port, = free_ports(1)
    Path("hosts").write_text("127.0.0.1 www.shop.test\n")
    Path("nsswitch.conf").write_text("hosts: files\n")
    Path("barred").write_text("^barred\\.\n")
    Path("proxy.conf").write_text(f'Listen 127.0.0.1\nPort {port}\nTimeout 60\nLogFile "requests"\nLogLevel Connect\n'
                                  'Filter "barred"\nBasicAuth countersign proxypassword\n')
    server = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--ro-bind", "hosts", "/etc/hosts",
              "--ro-bind", "nsswitch.conf", "/etc/nsswitch.conf", "tinyproxy", "-d", "-c", "proxy.conf"]
    return port, [server], {}, [["bash", "-c", f": < /dev/tcp/127.0.0.1/{port}"]]


def main():
    port, commands, user, steps = {each.__name__: each for each in (postgres, pgbouncer, s3, proxy)}[sys.argv[1]]()
    with open("log", "w") as log:
        servers = [subprocess.Popen(command, stdout=log, stderr=log, **user) for command in commands]
    try:
        for step in steps:
            while subprocess.run(step, capture_output=True).returncode != 0:
                if any(server.poll() is not None for server in servers):
                    sys.exit(Path("log").read_text())
                time.sleep(0.1)
        print(port, flush=True)
        sys.stdin.read()
    finally:
        for server in servers:
            server.send_signal(signal.SIGINT if Path(server.args[0]).name == "postgres" else signal.SIGKILL)
            server.wait()


if __name__ == "__main__":
    main()
