from gainer_cli.cli.main import main

main()
