import sys

from aggro.cli.main import main

sys.exit(main())
