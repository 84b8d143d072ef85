from moabridge.cli.main import main

raise SystemExit(main())
