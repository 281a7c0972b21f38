"""`python -m jaywalk`."""

from jaywalk.cli.main import main

main()
