from opinery_streams.cli import main

main()
