from lance_cli.main import main

raise SystemExit(main())
