"""`python -m jaywalk`."""

from .cli.main import main

main()
