"""What an agent starts as the kit's MCP server. It copies bytes to and from the kit's process.

An agent may start it for every turn, so it imports only what loads at once.
"""

import os
import select
import socket
import sys


def main(port: int) -> None:
    with socket.create_connection(("127.0.0.1", port)) as kit:
        while True:
            for source in select.select([0, kit.fileno()], [], [])[0]:
                if not (data := os.read(source, 1 << 16)):
                    return
                if source == 0:
                    kit.sendall(data)
                else:
                    sys.stdout.buffer.write(data)
                    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]))
