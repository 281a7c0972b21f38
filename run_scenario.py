#!/usr/bin/env python3
"""`jaywalk run`, as a script: python run_scenario.py ncap/cpna --agent aeb"""

import sys

from jaywalk.cli.main import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
