from barbelic._cli.main import main

raise SystemExit(main())
