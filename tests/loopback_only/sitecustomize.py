"""On PYTHONPATH, this stops a process from looking up, binding or reaching any address but 127.0.0.1."""

import sys


def _refuse_others(event, args):
    if event in ("socket.bind", "socket.connect") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    else:
        return
    if host != "127.0.0.1":
        raise RuntimeError(f"a test tried {event} with {host}")


sys.addaudithook(_refuse_others)
