"""`python -m laptime`."""

from laptime.cli import main

main(prog_name="laptime")
