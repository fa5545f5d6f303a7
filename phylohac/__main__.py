from phylohac.cli.main import main

main()
