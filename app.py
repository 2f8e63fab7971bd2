import sys

from protonet.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main(["app", *sys.argv[1:]]))
