from hexlake.cli import main

main()
