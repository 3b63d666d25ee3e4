"""A PostgreSQL server with its default settings, durability included."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SERVER_SCRIPT = Path(__file__).parent.parent / "tests/harness/postgres_server.sh"


@contextmanager
def serve_postgres(folder: Path) -> Iterator[str]:
    """Gives a superuser's URL."""
    with subprocess.Popen([SERVER_SCRIPT, folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        greeting = process.stdout and process.stdout.readline()
        if not greeting:
            raise SystemExit("error: PostgreSQL did not start")
        port, password = greeting.split()
        yield f"postgresql://admin:{password}@127.0.0.1:{port}/warehouse"


def run_sql(url: str, *statements: str) -> None:
    commands = [f"--command={statement}" for statement in ["SET client_min_messages = warning", *statements]]
    subprocess.run(["psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=on", *commands, url], check=True)
