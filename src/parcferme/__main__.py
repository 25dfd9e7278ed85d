from parcferme.cli import main

main()
