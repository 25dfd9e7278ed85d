"""Real PostgreSQL, a real S3 server and a real Dask cluster, each started on loopback for a test."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import psutil

from tests.support.command import wait_until
from tests.support.programs import program

HOST = "127.0.0.1"


def free_ports(count):
    sockets = [socket.create_server((HOST, 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class _Server:
    """Has a folder of its own, and can be killed and started again on the same port."""

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="parcferme-test-"))
        self._processes = []
        try:
            self._set_up()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    def kill(self, *processes):
        for process in processes or list(self._processes):
            family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
            process.kill()
            process.wait()
            for child in family:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            self._processes.remove(process)

    def _set_up(self):
        """Whatever must be done once, before the first start."""

    def _spawn(self, *command, **options):
        with (self.folder / "log").open("ab") as log:
            process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, cwd=self.folder, **options)
        self._processes.append(process)
        return process

    def _wait_for(self, process, ready):
        wait_until(lambda: process.poll() is not None or ready())
        assert process.poll() is None, (self.folder / "log").read_text()[-2000:]


class Postgres(_Server):
    def _set_up(self):
        (self.port,) = free_ports(1)
        # PostgreSQL refuses to run as root.
        self._user = {"user": "postgres"} if getpass.getuser() == "root" else {}
        if self._user:
            shutil.chown(self.folder, "postgres")
        self._bin = Path(program("initdb")).parent
        flags = ("--username", "desk", "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync")
        assert self._spawn(self._bin / "initdb", "data", *flags, **self._user).wait() == 0

    def start(self):
        flags = ("-D", "data", "-h", HOST, "-p", self.port, "-k", "")
        self._process = self._spawn(self._bin / "postgres", *flags, **self._user)
        self._wait_for(self._process, self._answers)

    def restart(self):
        """As after a power cut: nothing is written on the way down."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()
        self.start()

    def new_database(self):
        import psycopg

        name = f"store_{uuid4().hex}"
        with psycopg.connect(self._address("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._address(name)

    def _address(self, database):
        return f"postgresql://desk:s3cret@{HOST}:{self.port}/{database}"

    def _answers(self):
        return subprocess.call([self._bin / "pg_isready", "-q", "-h", HOST, "-p", str(self.port)]) == 0


class PgBouncer(_Server):
    """In transaction mode, with so few server connections that its clients must share them."""

    def __init__(self, postgres):
        self._postgres = postgres

    def _set_up(self):
        (self.port,) = free_ports(1)
        (self.folder / "users").write_text('"desk" ""\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={HOST} port={self._postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = {HOST}\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 3\n"
        )
        if self._postgres._user:
            shutil.chown(self.folder, "postgres")
            for path in self.folder.iterdir():
                shutil.chown(path, "postgres")

    def start(self):
        command = shutil.which("/usr/sbin/pgbouncer") or program("pgbouncer")
        self._wait_for(self._spawn(command, "pgbouncer.ini", **self._postgres._user), lambda: listens(self.port))

    def new_database(self):
        return self._postgres.new_database().replace(f":{self._postgres.port}/", f":{self.port}/")


class S3(_Server):
    """SeaweedFS."""

    def _set_up(self):
        self._ports = dict(zip(_WEED_PORTS, free_ports(len(_WEED_PORTS)), strict=True))
        self.variables = {
            "AWS_ENDPOINT_URL": f"http://{HOST}:{self._ports['s3.port']}",
            "AWS_ACCESS_KEY_ID": "desk",
            "AWS_SECRET_ACCESS_KEY": "s3cret",
            "AWS_REGION": "us-east-1",
        }

    def start(self):
        flags = ("-dir=.", f"-ip={HOST}", f"-ip.bind={HOST}", "-s3", "-s3.port.iceberg=0", "-master.telemetry=false")
        flags += ("-master.volumeSizeLimitMB=1024", "-volume.max=100", "-master.raftHashicorp")
        ports = (f"-{name}={port}" for name, port in self._ports.items())
        process = self._spawn(program("weed"), "server", *flags, *ports, env=os.environ | self.variables)
        self._wait_for(process, self._takes_an_object)

    def new_prefix(self):
        return f"s3://raw/{uuid4().hex}"

    def _takes_an_object(self):
        """By the filer's own interface, which also makes the bucket."""
        probe = urllib.request.Request(
            f"http://{HOST}:{self._ports['filer.port']}/buckets/raw/probe", bytes(4096), method="PUT"
        )
        try:
            return listens(self._ports["s3.port"]) and urllib.request.urlopen(probe, timeout=10).status < 300
        except OSError:
            return False


_WEED_PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


class Cluster(_Server):
    """A scheduler, and workers in processes of their own. Each inherits the variables that are set when it starts."""

    def __init__(self, workers=2):
        self._size = workers

    def _set_up(self):
        (self.port,) = free_ports(1)
        self.address = f"tcp://{HOST}:{self.port}"

    def start(self):
        flags = ("--host", HOST, "--port", self.port, "--no-dashboard", "--dashboard-address", f"{HOST}:0")
        self.scheduler = self._spawn(sys.executable, "-m", "distributed.cli.dask_scheduler", *flags)
        self.workers = [self.add_worker() for _ in range(self._size)]
        self._wait_for(self.scheduler, lambda: listens(self.port))

    def add_worker(self, name=None, **variables):
        flags = ("--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0", "--nthreads", 1, "--no-nanny")
        flags += ("--name", name or uuid4().hex[:6], "--local-directory", self.folder)
        command = (sys.executable, "-m", "distributed.cli.dask_worker", self.address, *flags)
        return self._spawn(*command, env=os.environ | variables)
