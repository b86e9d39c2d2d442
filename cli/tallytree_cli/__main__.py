from tallytree_cli.main import main

main()
