"""emviz as a process of its own."""

import resource
import signal
import subprocess
import sys


def command(*arguments, limit=None, **more):
    """The command line in its own process, under a limit of the system's."""

    def cap():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a test run in the background would ignore it
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    words = [sys.executable, "-m", "emviz", *map(str, arguments)]
    return subprocess.Popen(
        words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=cap, **more
    )
