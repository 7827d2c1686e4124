"""How `urlsieve serve` listens, reads HTTP, bears slow work and slow clients, and ends."""

import contextlib
import json
import resource
import signal
import socket
import subprocess
import threading
import time
import unittest

from programs import (
    LOOPBACK,
    Answer,
    DatabaseTest,
    Origin,
    Page,
    ask,
    built,
    connect,
    is_listening,
    read_answer,
    serving,
    wait_until,
)

GET = b"GET /check?url=bad.example HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /check HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
BODY = b'{"urls": ["bad.example"]}'
SIZED = POST + b"Content-Length: %d\r\n" % len(BODY)
SCAN = b"POST /scan HTTP/1.1\r\nContent-Length: 15\r\n\r\nwww.bad.example"


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data)


def read_to_end(connection: socket.socket) -> bytes:
    return connection.makefile("rb").read()


class StallingOrigin(Origin):
    def __init__(self) -> None:
        super().__init__()
        self.asked = threading.Event()
        self.may_answer = threading.Event()
        self.may_answer.set()

    def page_for(self, path: str, byte_range: str | None) -> Page:
        self.asked.set()
        self.may_answer.wait()
        return super().page_for(path, byte_range)


class Server(DatabaseTest):
    port: int

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.port = cls.enterClassContext(serving("-d", cls.database)).port

    def send(self, request: bytes, port: int = 0) -> socket.socket:
        connection = self.enterContext(connect(port or self.port))
        connection.sendall(request)
        return connection

    def is_blocked(self, answer: Answer) -> None:
        self.assertEqual(answer.status, 200)
        self.assertIn(b'"verdict":"blocked"', answer.body)

    def test_bad_options_are_refused_before_it_listens(self) -> None:
        (self.folder / "short").write_text("secret\n")
        for options, cause in [
            # No machine has these addresses, so nothing could listen on them.
            (["--listen", "192.0.2.1:8787"], "needs --token-file"),
            (["--listen", "[2001:db8::1]:8787"], "needs --token-file"),
            (["--listen", "8787"], "not IPV4:PORT"),
            (["--listen", "127.0.0.1:65536"], "not IPV4:PORT"),
            (["--listen", "sieve.example:80"], "not IPV4:PORT"),
            (["--listen", "unix:" + "x" * 200], "107 bytes"),
            (["--listen", "unix:short"], "in use"),
            (["--listen", f"{LOOPBACK}:{self.port}"], "in use"),
            (["--token-file", "short"], "short: a token must be"),
            (["--token-file", "absent"], "absent: "),
            (["--max-connections", "0"], "from 1 to"),
            (["--idle-timeout", "nan"], "from 0.1 seconds"),
        ]:
            with self.subTest(options=options):
                command = [str(built("bin/urlsieve")), "serve", "-d", str(self.database), *options]
                done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=60)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)
        self.assertEqual((self.folder / "short").read_text(), "secret\n")

    def test_a_unix_socket_replaces_a_dead_one_and_is_removed(self) -> None:
        path = self.folder / "socket"
        with socket.socket(socket.AF_UNIX) as dead:
            dead.bind(str(path))
        with serving("-d", self.database, listen=f"unix:{path}"), socket.socket(socket.AF_UNIX) as client:
            second = [str(built("bin/urlsieve")), "serve", "-d", str(self.database), "--listen", f"unix:{path}"]
            self.assertIn(b"in use", subprocess.run(second, capture_output=True, timeout=60).stderr)
            client.connect(str(path))
            client.sendall(GET)
            self.is_blocked(read_answer(client))
        self.assertFalse(path.exists())

    def test_requests_may_come_together_or_a_byte_at_a_time(self) -> None:
        requests = GET + SIZED + b"\r\n" + BODY + CHUNKED + chunk(BODY[:9]) + chunk(BODY[9:]) + b"0\r\nA: b\r\n\r\n"
        requests += GET.replace(b"GET", b"HEAD") + b"GET /check?url=bad.example HTTP/1.0\r\n\r\n"
        slow = self.send(b"")
        slow.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in requests:
            slow.sendall(bytes([byte]))
            time.sleep(0.0005)
        for connection in [slow, self.send(requests)]:
            text = read_to_end(connection)
            self.assertEqual((text.count(b"HTTP/1.1 200 OK"), text.count(b'"blocked"')), (5, 4))

    def test_a_client_that_waits_is_told_to_continue(self) -> None:
        connection = self.send(SIZED + b"Expect: 100-continue\r\n\r\n")
        self.assertEqual(connection.recv(100), b"HTTP/1.1 100 Continue\r\n\r\n")
        connection.sendall(BODY)
        self.is_blocked(read_answer(connection))

    def test_a_bad_or_oversized_request_gets_the_cause(self) -> None:
        for request, status, cause in [
            (b"\x16\x03\x01\x02\x00\r\n\r\n", 400, "not an HTTP request"),
            (b"GET /health HTTP/3.0\r\n\r\n", 400, "version"),
            (POST + b"Content-Length: -1\r\n\r\n", 400, "Content-Length"),
            (SIZED + b"Transfer-Encoding: chunked\r\n\r\n", 400, "Transfer-Encoding"),
            (POST + b"Transfer-Encoding: gzip\r\n\r\n" + GET, 400, "Transfer-Encoding"),
            (CHUNKED + b"x\r\n", 400, "chunk"),
            (SIZED + b"\r\n{", 400, "cut off"),
            (b"GET /check?url=" + b"a" * 70_000 + b" HTTP/1.1\r\n\r\n", 431, "65536 bytes"),
            (POST + b"A: b\r\n" * 12_000 + b"\r\n", 431, "65536 bytes"),
            (CHUNKED + b"1;" + b"a" * 200_000, 431, "65536 bytes"),
            (GET[:-2] + b"Content-Length: 1\r\n\r\na", 413, "0 bytes for GET /check"),
            (POST + b"Content-Length: 16777217\r\nExpect: 100-continue\r\n\r\n", 413, "16777216 bytes"),
            (POST + b"Content-Length: 20000000\r\n\r\n" + bytes(20_000_000), 413, "16777216 bytes"),
            (CHUNKED + chunk(bytes(1 << 20)) * 17, 413, "16777216 bytes"),
        ]:
            with self.subTest(request=request[:80]):
                connection = self.send(request)
                connection.shutdown(socket.SHUT_WR)
                head, body = read_to_end(connection).split(b"\r\n\r\n")
                self.assertEqual(int(head.split()[1]), status)
                self.assertIn(cause, json.loads(body)["error"])

    def test_a_thousand_idle_or_slow_clients_hold_up_no_check(self) -> None:
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        request = SIZED + b"\r\n" + BODY
        cuts = [n % len(request) for n in range(1000)]
        slow = [self.send(request[:cut]) for cut in cuts]
        self.is_blocked(read_answer(self.send(GET)))
        for connection, cut in zip(slow, cuts):
            connection.sendall(request[cut:])
            self.is_blocked(read_answer(connection))

    def test_silent_and_slow_clients_are_dropped(self) -> None:
        with serving("-d", self.database, "--idle-timeout", "0.2") as service:
            silent, dripping = self.send(b"", service.port), self.send(POST + b"A: ", service.port)
            dripping.settimeout(0.02)

            def is_answered() -> bool:
                dripping.sendall(b"a")
                with contextlib.suppress(TimeoutError):
                    return dripping.recv(1, socket.MSG_PEEK) != b""
                return False

            wait_until(is_answered)
            self.assertEqual(read_answer(dripping).status, 408)
            self.assertEqual(read_to_end(silent), b"")
            dripping.close()

    def test_connections_past_the_limit_are_told_so(self) -> None:
        with serving("-d", self.database, "--max-connections", "2") as service:
            first, _ = self.send(b"", service.port), self.send(b"", service.port)
            answer = ask(service.port, "/health")
            self.assertEqual((answer.status, answer.json), (503, {"error": "over the limit of 2 connections"}))
            first.close()
            wait_until(lambda: ask(service.port, "/health").status == 200)

    def test_a_remote_block_holds_up_no_other_request_and_outlasts_sigterm(self) -> None:
        origin = self.enterContext(StallingOrigin())
        self.addCleanup(origin.may_answer.set)
        origin.pages["/db"] = Page(self.database.read_bytes(), {"ETag": '"1"'})
        url = f"http://{LOOPBACK}:{origin.server_port}/db"
        with serving("-d", url, "--timeout", "60", "--poll-interval", "600") as service:
            origin.may_answer.clear()
            origin.asked.clear()
            waiting = [self.send(request, service.port) for request in [GET, SIZED + b"\r\n" + BODY, SCAN] * 4]
            wait_until(origin.asked.is_set)
            self.assertEqual(ask(service.port, "/check?url=ok.example").json["verdict"], "clean")
            self.assertIn(b"clean", ask(service.port, "/check", b'{"urls": ["ok.example"]}').body)
            self.assertEqual(ask(service.port, "/metrics").status, 200)

            idle, half_sent = self.send(b"", service.port), self.send(GET[:20], service.port)
            service.process.terminate()
            self.assertEqual(read_to_end(idle), b"")
            self.assertFalse(is_listening(service.port))
            origin.may_answer.set()
            half_sent.sendall(GET[20:])
            for connection in [*waiting, half_sent]:
                answer = read_answer(connection)
                self.is_blocked(answer)
                self.assertEqual(answer.headers["Connection"], "close")
            service.process.wait()

    def test_sighup_loads_the_rules_again(self) -> None:
        origin = self.enterContext(StallingOrigin())
        origin.pages["/db"] = Page(self.database.read_bytes(), {"ETag": '"1"'})
        with serving("-d", f"http://{LOOPBACK}:{origin.server_port}/db", "--poll-interval", "600") as service:
            origin.asked.clear()
            service.process.send_signal(signal.SIGHUP)
            wait_until(origin.asked.is_set)
            self.is_blocked(ask(service.port, "/check?url=bad.example"))


if __name__ == "__main__":
    unittest.main()
