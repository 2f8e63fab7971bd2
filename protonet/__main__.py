from protonet.cli.main import main

raise SystemExit(main())
