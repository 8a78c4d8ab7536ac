"""Python's ssl under the configuration in OPENSSL_CONF: python_peer.py ROLE [PORT CERTIFICATE]."""

import contextlib
import os
import socket
import ssl
import sys
import threading
import time


def client(port, certificate):
    """Asks twice, the second time with the first one's ticket."""
    context, session = ssl.create_default_context(cafile=certificate), None
    for _ in range(2):
        plain = socket.create_connection(("127.0.0.1", int(port)))
        with context.wrap_socket(plain, server_hostname="127.0.0.1", session=session) as secure:
            secure.sendall(b"GET / HTTP/1.0\r\n\r\n")
            print(secure.makefile().read().splitlines()[-1])
            session = secure.session


def server(port, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    listener = socket.create_server(("127.0.0.1", int(port)))
    while True:
        with context.wrap_socket(listener.accept()[0], server_side=True) as secure:
            secure.recv(1024)
            secure.sendall(b"HTTP/1.0 200 OK\r\n\r\nfrom Python")
            with contextlib.suppress(OSError):
                secure.unwrap()


def print_hellos(count):
    for _ in range(count):
        out = ssl.MemoryBIO()
        with contextlib.suppress(ssl.SSLWantReadError):
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_bio(
                ssl.MemoryBIO(), out, server_hostname="localhost"
            ).do_handshake()
        os.write(1, out.read().hex().encode() + b"\n")


def hellos():
    """1 + 4 * 3 * 5 of them, from threads in processes that fork while the pool holds keys."""
    print_hellos(1)
    for _ in range(2):
        if child := os.fork():
            os.waitpid(child, 0)
    print_hellos(5)
    threads = [threading.Thread(target=print_hellos, args=[5]) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def late_hello():
    print_hellos(1)
    time.sleep(1.05)
    print_hellos(1)


ROLES = {"client": client, "server": server, "hellos": hellos, "late_hello": late_hello}
ROLES[sys.argv[1]](*sys.argv[2:])
