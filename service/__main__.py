from eigenpath.cli import main

main()
